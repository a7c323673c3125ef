"""The Textual app. It only wires the terminal to a stack of pages."""

import gc
import os
import sys

from textual import constants, events
from textual.app import App, ComposeResult
from textual.driver import Driver

from critterm.ui.canvas import Canvas
from critterm.ui.page import Page, Stack

# Enter arrives as a line feed when it was typed before the terminal went raw.
_SAME_KEYS = {"ctrl+j": "enter", "ctrl+g": "escape", "ctrl+h": "backspace"}


class Critterm(App[None]):
    TITLE = "critterm"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None

    def __init__(self, page: Page) -> None:
        super().__init__(ansi_color=True)
        self.animation_level = "none"
        self.stack = Stack(page)
        self.canvas = Canvas(self.stack)

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32" or constants.DRIVER:
            return super().get_driver_class()
        from critterm.ui.driver import SturdyDriver

        return SturdyDriver

    def compose(self) -> ComposeResult:
        yield self.canvas

    def on_mount(self) -> None:
        self.stack.size = self.size
        if seconds := self.stack.top.poll_seconds:
            self.set_interval(seconds, self._poll)

    def on_ready(self) -> None:
        self.call_after_refresh(self._warm)

    def _warm(self) -> None:
        self.stack.cold = False
        self.stack.send(lambda page: page.warm())
        if not gc.isenabled():
            gc.freeze()
            gc.enable()

    def _poll(self) -> None:
        self.stack.send(lambda page: page.poll())
        self.canvas.paint()

    async def on_event(self, event: events.Event) -> None:
        """Each key is dealt with whole before the next, so none can reach the wrong place."""
        if isinstance(event, events.Key):
            key = event.character if event.is_printable and event.character else event.key
            self.stack.press(_SAME_KEYS.get(key, key))
            self.canvas.paint()
            if self.stack.cold:
                self.call_after_refresh(self._warm)
        elif isinstance(event, events.Paste):
            text = event.text.replace("\r\n", "\n").replace("\r", "\n")
            self.stack.send(lambda page: page.paste(text))
            self.canvas.paint()
        else:
            await super().on_event(event)


def show(page: Page, *, mouse: bool | None = None) -> None:
    """Run the terminal until the last page closes. By default the mouse is off over SSH."""
    if mouse is None:
        mouse = not any(name in os.environ for name in ("SSH_CONNECTION", "SSH_TTY", "SSH_CLIENT"))
    # Without the newer protocol, keys behave alike in every terminal and in tmux.
    constants.DISABLE_KITTY_KEY = True  # type: ignore[misc]
    app = Critterm(page)
    try:
        app.run(mouse=mouse)
    finally:
        app.stack.quit()
