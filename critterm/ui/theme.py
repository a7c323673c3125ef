"""How roles look. Only the terminal's own sixteen colours, so dark and light both suit."""

import locale
import os
import sys
import unicodedata
from functools import cache

from rich.cells import cell_len
from rich.style import Style

# Yellow is faint on a light terminal, so it colours shapes and never words.
STYLES = {
    "plain": "none",
    "name": "bold",
    "dim": "dim",
    "die": "cyan",
    "good": "green",
    "bad": "red",
    "critical": "bold red",
    "warning": "magenta",
    "heading": "bold",
    "border": "dim",
    "focus": "cyan",
    "key": "bold cyan",
    "turn": "bold green",
    "selected": "reverse",
    "hurt": "yellow",
    "maimed": "bold magenta",
}

_ASCII = str.maketrans(
    dict(zip("╭╮╰╯─│█▀▄▌░▶▸▾●‹›·×÷–—−↑↓←†’‘“”", '++++-|#"_|.>+-*<>-x/---^v<+\'\'""', strict=True))
    | {"→": "->", "…": "~", "½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4"}
    | {"≤": "<=", "≥": ">=", "▁": "_", "▂": "_", "▃": ".", "▅": "o", "▆": "O", "▇": "#"}
)


def _speaks_utf8() -> bool:
    if sys.platform == "win32":
        return True
    # Python swaps LANG=C for UTF-8 on its own, and leaves only this flag as a trace.
    if sys.flags.utf8_mode and os.environ.get("LANG") in ("C", "POSIX"):
        return "utf" in os.environ.get("LC_ALL", "").lower()
    asked = os.environ.get("LC_ALL") or os.environ.get("LANG", "")
    if "." in asked and "LC_CTYPE" not in os.environ:  # it may not be installed on this host
        return "utf" in asked.lower()
    return "utf" in (locale.getencoding() + asked).lower()


UTF8 = _speaks_utf8()


@cache
def style(roles: str, colour: bool) -> Style:
    """The look of one or more roles, separated by spaces."""
    combined = Style.combine([Style.parse(STYLES[role]) for role in roles.split()])
    return combined if colour else combined.without_color


def in_ascii(text: str) -> str:
    """The nearest that a terminal without UTF-8 can show."""
    letters = unicodedata.normalize("NFKD", text.translate(_ASCII))
    return "".join(letter if letter.isascii() else "?" * cell_len(letter) for letter in letters)
