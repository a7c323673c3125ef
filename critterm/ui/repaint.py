"""The fewest bytes that turn one frame into the next.

Textual's compositor sends a dirty line from the widget's left edge, on its next timer tick, and
never compares it with what the terminal already shows. Over a slow link that is most of the wait.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from rich.cells import cell_len

from critterm.ui.rows import Row, text_of

# Moving the cursor costs about this many bytes, so a shorter gap is written through.
GAP = 8
WORTH_SCROLLING = 3


def changes(old: Sequence[Row], new: Sequence[Row], render: Callable[[Row], str]) -> str:
    """Escape codes and text for two frames of the same size."""
    shown = list(old)
    output = [_scroll(shown, new)]
    for y, (before, after) in enumerate(zip(shown, new, strict=True)):
        if before != after:
            output += (f"\x1b[{y + 1};{x + 1}H{render(run)}" for x, run in _runs(before, after))
    return "".join(output)


def _scroll(shown: list[Row], new: Sequence[Row]) -> str:
    """Have the terminal move a band of rows itself, as when the log gains a line."""
    changed = [y for y, row in enumerate(new) if row != shown[y]]
    was_at = {shown[y]: y for y in changed}
    moves = [(y, was_at[new[y]] - y) for y in changed if new[y] in was_at]
    if len(moves) < WORTH_SCROLLING:
        return ""
    by = Counter(by for _, by in moves).most_common(1)[0][0]
    moved = [y for y in changed if 0 <= y + by < len(new) and new[y] == shown[y + by]]
    top, bottom = moved[0] + min(by, 0), moved[-1] + max(by, 0) + 1
    band = shown[top:bottom]
    blank: list[Row] = [((" " * cell_len(text_of(new[0])), "plain"),)] * abs(by)
    after = band[by:] + blank if by > 0 else blank + band[:by]
    gain = sum((after[y] == row) - (band[y] == row) for y, row in enumerate(new[top:bottom]))
    if gain < WORTH_SCROLLING - 1:
        return ""
    shown[top:bottom] = after
    delete_or_insert = "M" if by > 0 else "L"
    return f"\x1b[{top + 1};{bottom}r\x1b[{top + 1};1H\x1b[{abs(by)}{delete_or_insert}\x1b[r"


def _runs(before: Row, after: Row) -> Iterator[tuple[int, Row]]:
    """Each stretch of a row that differs, with its column."""
    if not (_is_narrow(before) and _is_narrow(after)):
        yield 0, after  # terminals disagree about wide and combining characters
        return
    # Most of a row is whole pieces that did not change, which need no look at their cells.
    first = 0
    while first < min(len(before), len(after)) and before[first] == after[first]:
        first += 1
    offset = len(text_of(after[:first]))
    old, new = _cells(before[first:]), _cells(after[first:])
    spans: list[list[int]] = []
    for x in [x for x, cell in enumerate(new) if cell != old[x]]:
        if spans and x - spans[-1][1] < GAP:
            spans[-1][1] = x + 1
        else:
            spans.append([x, x + 1])
    for start, stop in spans:
        by_role = groupby(new[start:stop], itemgetter(1))
        yield offset + start, tuple(("".join(c for c, _ in run), role) for role, run in by_role)


def _is_narrow(row: Row) -> bool:
    return all(map(_ONE_CELL.__getitem__, set(text_of(row))))


class _OneCell(dict[str, bool]):
    def __missing__(self, character: str) -> bool:
        return self.setdefault(character, cell_len(character) == 1)


_ONE_CELL = _OneCell()


def _cells(row: Row) -> list[tuple[str, str]]:
    return [(character, role) for text, role in row for character in text]
