"""Challenge ratings, and the experience that they are worth."""

import re

XP_PER_CHALLENGE = 300
"""In 3.5, for a party whose level is the creature's rating."""

_RATINGS = ("0", "1/8", "1/4", "1/2", *map(str, range(1, 31)))
_FIFTH_XP = (
    10, 25, 50, 100, 200, 450, 700, 1100, 1800, 2300, 2900, 3900, 5000, 5900, 7200, 8400, 10_000,
    11_500, 13_000, 15_000, 18_000, 20_000, 22_000, 25_000, 33_000, 41_000, 50_000, 62_000, 75_000,
    90_000, 105_000, 120_000, 135_000, 155_000,
)  # fmt: skip


def rating_in(text: str) -> str:
    """The rating that starts a text, with a decimal as the fraction that the books print."""
    match = re.match(r"\d\d?(?:/[1-9]\d?|[.,]\d{1,3})?", text.strip())
    rating = re.sub(r"\.0+$", "", match[0].replace(",", ".")) if match else ""
    return {"0.125": "1/8", "0.25": "1/4", "0.5": "1/2", "0.50": "1/2"}.get(rating, rating)


def experience(rating: str, base: str) -> int | None:
    if base == "3.5" and (match := re.fullmatch(r"(\d+)(?:/(\d+))?", rating)):
        return XP_PER_CHALLENGE * int(match[1]) // int(match[2] or 1)
    return _FIFTH_XP[_RATINGS.index(rating)] if base == "5e" and rating in _RATINGS else None
