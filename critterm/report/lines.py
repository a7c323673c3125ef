"""Text with roles instead of markup, so that each medium styles it and users' words stay words."""

from typing import Literal, NamedTuple

Role = Literal["plain", "name", "dim", "die", "good", "bad", "critical", "warning", "heading"]


class Span(NamedTuple):
    text: str
    role: Role = "plain"


Line = tuple[Span, ...]


def plain(line: Line) -> str:
    return "".join(span.text for span in line)
