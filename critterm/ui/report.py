"""The fight report on screen, one fight at a time."""

from critterm.errors import Refusal
from critterm.journal.journal import Journal
from critterm.language.arguments import integer
from critterm.report.statistics import fight_report
from critterm.report.summary import as_lines
from critterm.ui.desk import Desk
from critterm.ui.pager import Pager
from critterm.ui.review import Review


class FightReport(Pager):
    scope = "report"

    def __init__(self, journal: Journal, number: int | None = None) -> None:
        super().__init__("Report", ())
        if not journal.state.order and not journal.state.fights:
            raise Refusal("there is nothing to report yet")
        self.journal = journal
        self.starts = journal.fight_starts()
        self._show(number)

    def _show(self, number: int | None) -> None:
        """None is the latest fight, or everything so far if none has begun."""
        self.lines = as_lines(fight_report(self.journal, number))
        self.number, self.top = number or len(self.starts), 0
        if self.number:
            self.title = f"Report {self.number} of {len(self.starts)}"

    def _step(self, by: int) -> None:
        if 1 <= self.number + by <= len(self.starts):
            self._show(self.number + by)
        else:
            self.say(f"No {'later' if by > 0 else 'earlier'} fight.", "dim")

    def do_next_fight(self) -> None:
        self._step(1)

    def do_previous_fight(self) -> None:
        self._step(-1)

    def do_review(self) -> None:
        self.stack.push(Review(self.journal, self.starts[self.number - 1] if self.number else 0))


def open_report(fight: Desk, argument: str) -> FightReport:
    number = integer(argument, "the fight's number") if argument else None
    return FightReport(fight.session.journal, number)
