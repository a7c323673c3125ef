"""A page with a list to choose from, which typing narrows."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from critterm.model import scrubbed
from critterm.ui.editor import Editor
from critterm.ui.page import FOOTER_ROWS, Scrolling
from critterm.ui.rows import (
    BOX_MARGIN,
    Row,
    box,
    clamp,
    fit,
    keep_in_view,
    more_note,
    restyled,
    said,
    text_of,
    wrapped,
)

T = TypeVar("T")


class Picker(Scrolling, Generic[T]):
    """Give `row` and `choose`, and `details` if there is more to say about the one selected."""

    scope = "choosing"
    search_label = "Search"
    detail_rows = 0

    def __init__(self, title: str, items: Sequence[T], query: str = "") -> None:
        super().__init__()
        self.title = title
        self.items = items
        self.query = Editor(query)
        self.cursor = self.top = 0
        self._found: tuple[str, Sequence[T]] | None = None

    def row(self, item: T, width: int) -> Row:
        raise NotImplementedError

    def choose(self, item: T) -> None:
        raise NotImplementedError

    def details(self, item: T) -> Sequence[Row]:
        return ()

    def search(self, query: str) -> Sequence[T]:
        words = query.casefold().split()
        texts = ((item, text_of(self.row(item, 400)).casefold()) for item in self.items)
        return [item for item, text in texts if all(word in text for word in words)]

    @property
    def found(self) -> Sequence[T]:
        if self._found is None or self._found[0] != self.query.text:
            if self._found is not None:
                self.cursor = 0
            self._found = (self.query.text, self.search(self.query.text))
        return self._found[1]

    def box_height(self, height: int) -> int:
        """Details give way on a short terminal."""
        roomy = self.detail_rows and height >= 2 * self.detail_rows + 2
        return height - self.detail_rows - 2 if roomy else height

    def body(self, width: int, height: int) -> Sequence[Row]:
        found, inner, tall = self.found, width - BOX_MARGIN, self.box_height(height)
        self.top = keep_in_view(self.top, self.cursor, len(found), max(tall - 2, 1))
        rows = [
            restyled(fit(self.row(item, inner), inner), "selected")
            if index == self.cursor
            else self.row(item, inner)
            for index, item in enumerate(found[self.top : self.top + tall - 2], self.top)
        ] or [said("Nothing matches.", "dim")]
        note = more_note(self.top, len(found), tall - 2)
        details = wrapped(self.details(found[self.cursor]), inner, 0) if found else []
        listed = box(said(self.title, "name"), rows, width, tall, note=note, focused=True)
        return listed + box((), details, width, height - tall)

    def status(self) -> Row:
        label = f"{self.search_label}: "
        return ((label, "key"), *self.query.row(self.stack.size[0] - len(label) - 2))

    def unbound(self, key: str) -> None:
        self.query.press(key)

    def paste(self, text: str) -> None:
        self.query.insert(scrubbed(text))

    def move(self, rows: int) -> None:
        count = len(self.found)
        self.cursor = clamp(self.cursor + rows, 0, count - 1)

    def clicked(self, x: int, y: int) -> None:
        index = self.top + y - 1
        inside = 0 < y < self.box_height(self.stack.size[1] - FOOTER_ROWS) - 1
        if inside and index == self.cursor:
            self.do_choose()
        elif inside and index < len(self.found):
            self.cursor = index

    def do_choose(self) -> None:
        if self.found:
            self.choose(self.found[self.cursor])
