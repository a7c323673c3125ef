"""Amounts: dice notation that may name a figure of the fight, as in `1d6 * max_hp / 10`."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Annotated

from pydantic import BeforeValidator

from critterm.dice.notation import FUNCTIONS, parse
from critterm.errors import unknown
from critterm.model import parsed_by

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")

BLOW_VARIABLES = {
    "natural": "the face of the d20",
    "total": "the d20 with its modifiers",
    "needed": "the total that hits or saves",
    "threat": "the weapon's threat number",
    "multiplier": "the weapon's critical multiplier",
    "damage": "this hit's damage",
    "blow": "the unmultiplied damage",
    "weapon": "a fresh damage roll",
    "weapon_dice": "the weapon's dice",
    "weapon_max": "the weapon's maximum damage",
    "weapon_size": "the weapon's size",
    "attacker_size": "the attacker's size",
    "power": "the result's power",
    "marks": "the marks of this kind",
}
"""Known while a blow is resolved. A lasting effect keeps the values that it mentions."""

SUBJECT_VARIABLES = {
    "hp": "hit points",
    "max_hp": "maximum hit points",
    "taken": "the damage just taken",
    "level": "level or hit dice",
    "size": "size",
    **{name: name.title() for name in ABILITIES},
    "str_left": "Str left",
    "con_left": "Con left",
    "system_shock": "System Shock",
    "bend_bars": "bend bars",
    "armor_bonus": "the armor's bonus",
    "shield_bonus": "the shield's bonus",
    "bad_legs": "useless legs",
    "fingers_lost": "fingers lost",
}
VARIABLES = BLOW_VARIABLES | SUBJECT_VARIABLES

_NAME = re.compile(r"(?<!\w)[a-z][a-z_]+(?!\w)")


def names_in(amount: str) -> list[str]:
    return [name for name in _NAME.findall(amount) if name not in FUNCTIONS]


def bind(amount: str, value_of: Callable[[str], int | str]) -> str:
    """Plain notation, with each variable replaced by its number or its dice."""

    def spelled(match: re.Match[str]) -> str:
        if match[0] in FUNCTIONS:
            return match[0]
        value = str(value_of(match[0]))
        return value if value.isdigit() or match[0] == amount else f"({value})"

    return _NAME.sub(spelled, amount)


@lru_cache(maxsize=1024)
def check_amount(amount: str) -> None:
    for name in names_in(amount):
        if name not in VARIABLES:
            raise unknown("variable", name, VARIABLES)
    parse(bind(amount, lambda _: 1))


def number_as_text(value: object) -> object:
    """TOML authors write `by = -2` as readily as `by = "-2"`."""
    return str(value) if type(value) in (int, float) else value


Amount = Annotated[str, BeforeValidator(number_as_text), parsed_by(check_amount)]
