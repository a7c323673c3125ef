"""The inline prompt: a label, an editor, completion and history."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Protocol

from critterm.errors import Refusal
from critterm.model import scrubbed
from critterm.ui import keys
from critterm.ui.editor import Editor
from critterm.ui.rows import Row, fit, said, width_of

MAX_OPTIONS_SHOWN = 30


class Offer(Protocol):
    """Ways to finish the word that begins at `start`, and a reminder of the whole line's form."""

    @property
    def start(self) -> int: ...
    @property
    def options(self) -> Sequence[str]: ...
    @property
    def hint(self) -> str: ...


@dataclass
class Options:
    start: int
    options: Sequence[str]
    hint: str = ""


def one_of(words: Sequence[str]) -> Callable[[str], Offer]:
    """A completer of the whole line."""
    return lambda text: Options(0, [w for w in words if w.casefold().startswith(text.casefold())])


@dataclass
class Prompt:
    label: str
    accept: Callable[[str], None]
    """Takes the line at Enter. If it raises `Refusal`, the prompt stays open."""
    _: KW_ONLY
    text: str = ""
    hint: Row = ()
    whole_hint: bool = False
    """The hint is a question, so it wraps instead of being cut, and options never hide it."""
    complete: Callable[[str], Offer] | None = None
    history: list[str] = field(default_factory=list)
    changed: Callable[[str], None] = lambda text: None
    cancelled: Callable[[], None] = lambda: None

    def __post_init__(self) -> None:
        self.editor = Editor(self.text)
        self._recalled = len(self.history)
        self._unsent = ""
        self._offer: Offer | None = None
        self._chosen = -1
        """Which option Tab last put in."""

    def submit(self) -> None:
        line = self.editor.text.strip()
        if line and line not in self.history[-1:]:
            self.history.append(line)
        self._recalled = len(self.history)
        self.accept(line)

    def press(self, key: str) -> None:
        action = keys.action_for("prompt", key)
        name = action.name if action else ""
        if name in ("complete", "complete_back"):
            self._cycle(1 if name == "complete" else -1)
        else:
            if name in ("older", "newer"):
                self._recall(-1 if name == "older" else 1)
            else:
                self.editor.press(key)
            self._offer, self._chosen = None, -1
        self.changed(self.editor.text)

    def paste(self, text: str) -> None:
        if "\n" in text.strip():
            raise Refusal("only one line can be pasted here")
        self.editor.insert(scrubbed(text))
        self._offer, self._chosen = None, -1
        self.changed(self.editor.text)

    def _recall(self, step: int) -> None:
        if self._recalled == len(self.history):
            self._unsent = self.editor.text
        if 0 <= self._recalled + step <= len(self.history):
            self._recalled += step
            self.editor.set([*self.history, self._unsent][self._recalled])

    def _offered(self) -> Offer:
        if self._offer is None:
            self._offer = Options(0, ())
            if self.complete:
                self._offer = self.complete(self.editor.before)
        return self._offer

    def _cycle(self, step: int) -> None:
        offer = self._offered()
        if not offer.options:
            return
        self._chosen = (self._chosen + step if self._chosen >= 0 else min(step, 0)) % len(
            offer.options
        )
        word = offer.options[self._chosen]
        self.editor.before = self.editor.before[: offer.start] + word
        if len(offer.options) == 1:
            self.editor.before += "" if word.endswith(("=", "/", " ")) else " "
            self._offer, self._chosen = None, -1

    @property
    def _lists_options(self) -> bool:
        """Until something is typed, an example says more than a list."""
        hint_first = self.whole_hint or (self.hint and not self.editor.text)
        return bool(self._offered().options) and not hint_first

    def guide(self, width: int) -> Row:
        """The row above the prompt."""
        offer = self._offered()
        if not self._lists_options:
            return self.hint or said(offer.hint, "dim")
        first = max(self._chosen - 2, 0)
        row: Row = (("Tab ", "key"),)
        for index, option in enumerate(offer.options[first : first + MAX_OPTIONS_SHOWN], first):
            row += ((option, "selected" if index == self._chosen else "plain"), ("  ", "plain"))
        return fit(row, width)

    def row(self, width: int) -> Row:
        label = said(f" {self.label} " if len(self.label) > 1 else f" {self.label}", "key")
        label = fit(label, min(width_of(label), width * 2 // 3))
        row = label + self.editor.row(width - width_of(label))
        offer = self._offered()
        # While options take the row above, the line's form goes in the room left here.
        usage = self.hint or said(offer.hint, "dim")
        room = width - width_of(row) - 3
        if self._lists_options and room > 10:
            size = min(width_of(usage), room)
            return fit(row, width - size - 1) + fit(usage, size)
        return row
