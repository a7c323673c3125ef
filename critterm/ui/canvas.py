"""The one Line API widget. It shows the top page, and sends only the cells that change."""

from itertools import groupby
from operator import itemgetter

from rich.console import Console
from rich.segment import Segment
from textual import events
from textual._compositor import CompositorUpdate
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from critterm.ui import repaint, theme
from critterm.ui.page import Stack
from critterm.ui.rows import Row

WHEEL_ROWS = 3


class _Changes(CompositorUpdate):
    def __init__(self, codes: str) -> None:
        self.codes = codes

    def render_segments(self, console: Console) -> str:
        return self.codes


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self, stack: Stack) -> None:
        super().__init__()
        self.stack = stack
        self.frame: list[Row] = []
        """What the terminal shows."""
        self._frame_size = (0, 0)

    def paint(self) -> None:
        """Show the top page as it now is, without waiting for Textual's next frame."""
        if not self.stack.pages:
            self.app.exit()
        elif self.stack.garbled or self._frame_size != self.stack.size:
            self.stack.garbled = False
            self._frame_size = (0, 0)
            self.refresh()
        else:
            old, self.frame = self.frame, self.stack.draw()
            if codes := repaint.changes(old, self.frame, self._encoded):
                self.app._display(self.screen, _Changes(codes))  # type: ignore[arg-type]

    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual's own paints: the first, after a resize, and for screenshots."""
        if self.stack.pages and self._frame_size != self.size:
            self.stack.size = self._frame_size = self.size
            self.frame = self.stack.draw()
        return [self.render_line(y).crop(crop.x, crop.right) for y in crop.line_range]

    def render_line(self, y: int) -> Strip:
        return self._strip(self.frame[y]) if y < len(self.frame) else Strip.blank(self.size.width)

    def _strip(self, row: Row) -> Strip:
        colour = not self.app.no_color
        return Strip(
            Segment("".join(text for text, _ in pieces), theme.style(roles, colour))
            for roles, pieces in groupby(row, itemgetter(1))
        )

    def _encoded(self, row: Row) -> str:
        return self._strip(row).render(self.app.console)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.stack.send(lambda page: page.click(event.x, event.y))
        self.paint()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.stack.send(lambda page: page.wheel(event.x, event.y, WHEEL_ROWS))
        self.paint()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.stack.send(lambda page: page.wheel(event.x, event.y, -WHEEL_ROWS))
        self.paint()
