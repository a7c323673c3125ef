"""One line of text with a cursor, and the usual keys to change it."""

import re

from rich.cells import cell_len

from critterm.errors import Refusal
from critterm.model import MAX_TEXT
from critterm.ui import keys
from critterm.ui.rows import Row, showable


class Editor:
    def __init__(self, text: str = "") -> None:
        self.before = text
        self.after = ""
        """The text on each side of the cursor."""

    @property
    def text(self) -> str:
        return self.before + self.after

    def set(self, text: str) -> None:
        self.before, self.after = text, ""

    def insert(self, text: str) -> None:
        if len(self.text) + len(text) > MAX_TEXT:
            raise Refusal(f"a line holds at most {MAX_TEXT} characters")
        self.before += text

    def press(self, key: str) -> None:
        if len(key) == 1:
            self.insert(key)
            return
        action = keys.action_for("editing", key)
        at, text = len(self.before), self.text
        word_start = len(re.sub(r"[^ ]* *$", "", self.before, count=1))
        word_end = len(text) - len(re.sub(r"^ *[^ ]*", "", self.after, count=1))
        # How much is kept from the start, and where the rest resumes. Equal means a move.
        keep, resume = {
            "left": (max(at - 1, 0),) * 2,
            "right": (at + 1,) * 2,
            "word_left": (word_start,) * 2,
            "word_right": (word_end,) * 2,
            "start": (0, 0),
            "end": (len(text),) * 2,
            "erase": (max(at - 1, 0), at),
            "delete": (at, at + 1),
            "erase_word": (word_start, at),
            "erase_start": (0, at),
            "erase_end": (at, len(text)),
        }.get(action.name if action else "", (at, at))
        self.before, self.after = text[:keep], text[resume:]

    def row(self, width: int) -> Row:
        """The text with a block cursor, slid so that the cursor shows."""
        before = showable(self.before)
        room = max(width - 3, 1)
        if cell_len(before) > room:
            before = before[-room:]
            while before and cell_len(before) >= room:
                before = before[1:]
            before = "…" + before
        return ((before, "plain"), (self.after[:1] or " ", "selected"), (self.after[1:], "plain"))
