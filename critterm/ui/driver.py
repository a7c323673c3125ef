"""Textual's Unix driver, made to survive what real terminals and dropped connections do."""

import os
import re
import select
import signal
from codecs import getincrementaldecoder

from textual import events
from textual._xterm_parser import BRACKETED_PASTE_END, BRACKETED_PASTE_START, XTermParser
from textual.drivers.linux_driver import LinuxDriver

POLL_SECONDS = 0.1
ESCAPE_SECONDS = 0.05
SECONDS_TO_TIDY_UP = 2
SHORTEST_STAT_BLOCK = 20

CANCEL = "\x07"
_LONE_ESCAPE = re.compile(r"\x1b(?![\[O])")
_WORD_KEYS = {"\x1bb": "\x1b[1;5D", "\x1bf": "\x1b[1;5C", "\x1b\x7f": "\x17"}


class SturdyDriver(LinuxDriver):
    def start_application_mode(self) -> None:
        signal.signal(signal.SIGTERM, self._terminate)
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def _terminate(self, *_: object) -> None:
        # Putting the terminal back can block for ever on a hung connection. The alarm cannot.
        signal.alarm(SECONDS_TO_TIDY_UP)
        self._loop.call_soon_threadsafe(self._app.exit)

    def _enable_mouse_support(self) -> None:
        """Clicks and the wheel, without a report of every movement."""
        if self._mouse:
            self.write("\x1b[?1000h\x1b[?1006h")

    def run_input_thread(self) -> None:
        parser = XTermParser()
        decode = getincrementaldecoder("utf-8")(errors="ignore").decode
        pasting = False
        while not self.exit_event.is_set():
            text = decode(self._read(POLL_SECONDS))
            if text.endswith("\x1b"):
                text += decode(self._read(ESCAPE_SECONDS))
            if not pasting and _is_bare_paste(text):
                self.process_message(events.Paste(text + decode(self._rest())))
                continue
            opened, closed = text.rfind(BRACKETED_PASTE_START), text.rfind(BRACKETED_PASTE_END)
            pasting = pasting if opened == closed else opened > closed
            # Textual would merge Esc with a key typed soon after it, and lose one of the two.
            text = _WORD_KEYS.get(text) or _LONE_ESCAPE.sub(CANCEL, text)
            for event in (*(parser.feed(text) if text else ()), *parser.tick()):
                self.process_message(event)

    def _read(self, seconds: float) -> bytes:
        try:
            if not select.select([self.fileno], [], [], seconds)[0]:
                return b""
            if data := os.read(self.fileno, 1 << 16):
                return data
        except BlockingIOError:
            return b""
        except OSError:
            pass
        # The terminal is gone. All that was shown is saved, and there is nothing to put back.
        os._exit(128 + signal.SIGHUP)

    def _rest(self) -> bytes:
        return b"".join(iter(lambda: self._read(ESCAPE_SECONDS), b""))


def _is_bare_paste(text: str) -> bool:
    """Whether a burst is a stat block from a terminal that does not bracket its pastes."""
    if len(text) < SHORTEST_STAT_BLOCK or "\x1b" in text or re.match(r"\S*[:+]\S|\+|add ", text):
        return False
    from critterm.importers.statblock import looks_like_stat_block

    return looks_like_stat_block(text.replace("\r", "\n"))
