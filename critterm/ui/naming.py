"""Combatants as words: in a command line, and in a prompt's label."""

from collections.abc import Sequence

from critterm.combat.state import Combatant, State
from critterm.language.words import mention


def names(state: State, combatants: Sequence[Combatant]) -> str:
    return mention(*(it.name for it in combatants))


def named(state: State, text: str) -> list[Combatant]:
    return [it for it in state.in_order if it.name.casefold().startswith(text.casefold())]


def label(combatants: Sequence[Combatant]) -> str:
    """Short, and plain about how many are meant."""
    if len(combatants) <= 2:
        return " and ".join(it.name for it in combatants)
    group = combatants[0].group
    if group and all(it.group == group for it in combatants):
        return f"{group} ×{len(combatants)}"
    return f"{combatants[0].name} and {len(combatants) - 1} more"
