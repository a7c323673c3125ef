"""The one error that users see."""

from collections.abc import Iterable

QUOTE_LIMIT = 60


class Refusal(ValueError):
    """Input that critterm will not act on. Its message is one line that names the cause."""


def quoted(text: str) -> str:
    """A user's text, made short and printable enough to stand in a message."""
    return repr(text if len(text) <= QUOTE_LIMIT else text[:QUOTE_LIMIT] + "…")


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known word that `word` is likeliest to be a slip for, in any letter case."""
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in known}
    near = get_close_matches(word.casefold()[:QUOTE_LIMIT], spellings, n=1, cutoff=cutoff)
    return spellings[near[0]] if near else None


def unknown(kind: str, word: str, known: Iterable[str]) -> Refusal:
    """A refusal of `word` that suggests the nearest known one."""
    spellings = {name.casefold(): name for name in known}
    near = nearest(word, spellings.values())
    hint = f"; did you mean {near}?" if near else ""
    if not near and 0 < len(spellings) <= 10:
        hint = f"; choose from {', '.join(spellings.values())}"
    return Refusal(f"unknown {kind} {quoted(word)}{hint}")
