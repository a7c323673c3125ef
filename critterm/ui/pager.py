"""Pages that show lines of text: to read, or to agree to."""

from collections.abc import Callable, Sequence

from critterm.ui.page import Page, Scrolling
from critterm.ui.rows import BOX_MARGIN, Row, box, clamp, filled, more_note, said, wrapped


class Pager(Scrolling):
    """Wrapped, scrolling text. With `over`, it covers only as much of that page as it needs."""

    scope = "reading"

    def __init__(self, title: str, lines: Sequence[Row], *, over: Page | None = None) -> None:
        super().__init__()
        self.title = title
        self.lines = lines
        self.over = over
        self.top = 0
        self._wrapped: tuple[object, int, list[Row]] = (None, 0, [])

    def rows(self, width: int) -> Sequence[Row]:
        if self._wrapped[0] is not self.lines or self._wrapped[1] != width:
            self._wrapped = (self.lines, width, wrapped(self.lines, width))
        return self._wrapped[2]

    def body(self, width: int, height: int) -> Sequence[Row]:
        rows = self.rows(width - BOX_MARGIN)
        tall = min(height, max(len(rows), 1) + 2) if self.over else height
        self.top = clamp(self.top, 0, len(rows) - (tall - 2))
        shown = rows[self.top : self.top + tall]
        note = more_note(self.top, len(rows), tall - 2)
        beneath = filled(self.over.body(width, height), width, height) if self.over else []
        framed = box(said(self.title, "name"), shown, width, tall, note=note, focused=True)
        return beneath[: height - tall] + framed

    def move(self, rows: int) -> None:
        self.top = max(self.top + rows, 0)

    def do_first(self) -> None:
        self.top = 0

    def do_last(self) -> None:
        self.top = len(self.rows(self.stack.size[0] - BOX_MARGIN))


class Confirmation(Pager):
    scope = "confirming"

    def __init__(
        self, title: str, lines: Sequence[Row], agreed: Callable[[], None], *, over: Page
    ) -> None:
        super().__init__(title, lines, over=over)
        self.agreed = agreed

    def status(self) -> Row:
        return said("Nothing is written until you agree.", "warning")

    def do_agree(self) -> None:
        self.stack.pop()
        self.agreed()
