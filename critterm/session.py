"""A line of text in, a saved record out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING

from pydantic import ValidationError

from critterm.combat.answers import Answers, Question
from critterm.combat.command import Decision, decide
from critterm.combat.events import StatusChanged
from critterm.combat.state import State
from critterm.errors import Refusal
from critterm.journal.journal import Journal
from critterm.journal.records import Entry
from critterm.language.context import Context, Errand, Order, Travel, View
from critterm.language.registry import parse, verbs
from critterm.model import MAX_TEXT, refusal_of, scrubbed
from critterm.report.lines import Line, Span
from critterm.report.narrator import narrate
from critterm.rules.library import Shelf
from critterm.rules.ruleset import Ruleset

if TYPE_CHECKING:
    from critterm.importers.bestiary import Bestiary
    from critterm.journal.amending import Correction


@dataclass
class Outcome:
    message: str = ""
    """One line for the status bar."""
    tell: Callable[[], list[Line]] = list
    n: int | None = None
    """The record that was written."""

    @property
    def lines(self) -> list[Line]:
        """What a script prints. The screen reads the log instead, so this is worded on demand."""
        return self.tell() or [(Span(self.message),)] * bool(self.message)


@contextmanager
def _only_refusals() -> Iterator[None]:
    """Whatever goes wrong in a command, the fight goes on and the DM gets one line."""
    try:
        yield
    except (Refusal, Question):
        raise
    except ValidationError as error:
        raise refusal_of(error) from error
    except Exception as error:
        cause = scrubbed(f"{type(error).__name__}: {error}")[:200]
        raise Refusal(f"critterm failed on that command ({cause})") from error


class Draft:
    """A command between being typed and being saved. Dropping it changes nothing."""

    def __init__(self, finish: Callable[[], Outcome]) -> None:
        self.confirmation: list[Line] = []
        """If there is any once it is decided, show it and ask before committing."""
        self._finish = finish

    def decide(self) -> None:
        """Raises `Refusal`, or a `Question` to `answer` before calling this again."""
        with _only_refusals():
            self._decide()

    def answer(self, question: Question, text: str) -> None:
        raise NotImplementedError

    def commit(self) -> Outcome:
        with _only_refusals():
            return self._finish()

    def _decide(self) -> None:
        """Undo, redo and errands have nothing to work out."""


class _Playing(Draft):
    def __init__(self, session: "Session", text: str, order: Order) -> None:
        super().__init__(self._write)
        self._session, self._text, self._order = session, text, order
        self._answers = Answers(session.random, order.given, asks=session.asks)

    def answer(self, question: Question, text: str) -> None:
        self._answers.answer(question, text)

    def _decide(self) -> None:
        session, order = self._session, self._order
        self._before, n = session.state, session.journal.count + 1
        self._decision = decide(self._before, order.command, n, session.shelf, self._answers)
        self._entry = Entry(
            n=n,
            text=self._text[:MAX_TEXT],
            command=order.command.stored(),
            spare=self._answers.unused,
            secret=order.secret,
            events=self._decision.events,
        )
        self.confirmation = [(Span(line),) for line in order.understood]
        if order.command.verb == "wait" and (names := _characters_killed(self._decision)):
            warning = (Span(f"This would kill {' and '.join(names)}.", "bad"),)
            self.confirmation = [warning, *narrate(self._entry, self._before)]

    def _write(self) -> Outcome:
        self._session.journal.play(self._entry, self._decision.state)
        understood: list[Line] = [(Span(line),) for line in self._order.understood]
        return Outcome(
            tell=lambda: understood + narrate(self._entry, self._before), n=self._entry.n
        )


def _characters_killed(decision: Decision) -> list[str]:
    deaths = (it for it in decision.events if isinstance(it, StatusChanged) and it.status == "dead")
    return [decision.state[it.who].name for it in deaths if decision.state[it.who].pc]


class _Amending(Draft):
    def __init__(self, session: "Session", correction: "Correction") -> None:
        from critterm.journal.amending import Amendment

        super().__init__(self._write)
        self._journal = session.journal
        self._amendment = Amendment(
            session.journal, correction, session.shelf, session.random, session.asks
        )

    def answer(self, question: Question, text: str) -> None:
        self._amendment.answer(question, text)

    def _decide(self) -> None:
        from critterm.report.changes import preview

        self.confirmation = preview(self._amendment.plan())

    def _write(self) -> Outcome:
        record = self._amendment.plan().record
        self._journal.amend(self._amendment.plan())
        return Outcome(f"Saved #{record.n}: {record.text}", lambda: self.confirmation, record.n)


class Session:
    def __init__(
        self, journal: Journal, *, random: Random | None = None, asks: bool = False
    ) -> None:
        self.journal = journal
        self.random = random or Random()
        self.asks = asks
        """Whether a person is there to answer questions."""
        self.shelf = Shelf()

    @property
    def state(self) -> State:
        return self.journal.state

    @property
    def context(self) -> Context:
        return Context(self.state, self.journal, self.shelf, lambda: self.bestiary)

    @cached_property
    def bestiary(self) -> "Bestiary":
        from critterm.importers.bestiary import Bestiary

        return Bestiary()

    def ruleset(self) -> Ruleset:
        return self.shelf(self.state.rules)

    def warm(self) -> None:
        """Load what the first command would otherwise wait for."""
        verbs()
        with suppress(Refusal):
            self.ruleset()

    def begin(self, line: str) -> Draft | View:
        with _only_refusals():
            self.shelf.notice_edits()
            parsed = parse(line, self.context)
            match parsed:
                case View():
                    return parsed
                case Order():
                    return _Playing(self, scrubbed(line), parsed)
                case Travel():
                    return Draft(lambda: self._travel(parsed))
                case Errand():
                    return Draft(lambda: Outcome(parsed.run()))
            return _Amending(self, parsed)

    def paste(self, text: str) -> Draft:
        """Stat blocks, to be confirmed as they were understood."""
        from critterm.language.verbs.roster import pasted

        with _only_refusals():
            return _Playing(self, f"add {scrubbed(text[:MAX_TEXT])}", pasted(text, self.context))

    def run(self, line: str) -> Outcome:
        """Play a line from a script: nothing is confirmed."""
        draft = self.begin(line)
        if isinstance(draft, View):
            raise Refusal(f"{draft.name} works only on the screen")
        draft.decide()
        return draft.commit()

    def _travel(self, travel: Travel) -> Outcome:
        undoing = travel.way == "undo"
        step = self.journal.undo() if undoing else self.journal.redo()
        message = f"{'Undid' if undoing else 'Redid'} #{step.n} {step.text}"
        return Outcome(message, n=self.journal.count)
