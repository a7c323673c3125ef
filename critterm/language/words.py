"""Splitting a line into words. Only double quotes group, so O'Brien needs no escaping."""

import re
from typing import NamedTuple

from critterm.errors import Refusal
from critterm.model import plain_text

MAX_LINE = 20_000

_WORD = re.compile(r'(?:"[^"]*"|[^\s"])+')
_SETTING = re.compile(r"([A-Za-z][\w-]*)=(.*)", re.DOTALL)
_ITEM = re.compile(r'(?:"[^"]*"|[^,"])+')
_TYPOGRAPHY = str.maketrans("“”–−", '""--')


class Word(NamedTuple):
    raw: str
    """As typed, quotes included. For `key=value`, the value."""
    start: int
    key: str | None = None

    @property
    def text(self) -> str:
        return self.raw.replace('"', "")

    @property
    def bare(self) -> str:
        """Lower case, for matching keywords. A quoted word is never a keyword."""
        return "" if self.key or '"' in self.raw else self.raw.casefold()


def cleaned(line: str) -> str:
    return plain_text(line.replace("\t", " ").replace("\xa0", " ").strip(), MAX_LINE)


def split(line: str) -> list[Word]:
    line = line.translate(_TYPOGRAPHY)
    marks = (match.start() for match in _WORD.finditer(line) if match[0] == "#")
    line = line[: next(marks, None)]  # a lone # starts a comment
    if line.count('"') % 2:
        raise Refusal("a quote is not closed")
    words = []
    for match in _WORD.finditer(line):
        if setting := _SETTING.fullmatch(match[0]):
            words.append(Word(setting[2], match.start(), setting[1].casefold()))
        else:
            words.append(Word(match[0], match.start()))
    return words


def items(raw: str) -> list[str]:
    """The parts of `Feodor,"Cave bear"`."""
    found = (item.replace('"', "").strip() for item in _ITEM.findall(raw))
    return list(filter(None, found))


def mention(*names: str) -> str:
    """Names as a command line holds them."""
    return ",".join(f'"{name}"' if re.search(r"[\s,]", name) else name for name in names)
