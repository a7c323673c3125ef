"""Who stands where in the order."""

from collections.abc import Iterable

from critterm.combat import figures
from critterm.combat.events import InitiativeSet, Ordered
from critterm.combat.lasting import Id
from critterm.combat.play import Play
from critterm.combat.state import Combatant, State
from critterm.combat.trials import pool_of, total_of


def later(state: State, steps: int) -> int:
    """The change of number that comes so many steps later in the round."""
    return -steps if state.game.ascending else steps


def roll_for(play: Play, ids: Iterable[Id]) -> None:
    """Roll for each, one die to a group or side."""
    throws = {}
    for who in ids:
        combatant, state = play[who], play.state
        key = _sharing(state, combatant)
        if key not in throws:
            purpose = "initiative" if key == who else f"initiative ({key})"
            throws[key] = play.die(
                "init",
                who,
                pool_of(play.rules.turns.initiative),
                purpose,
                shared="" if key == who else key,
            )
        speed = 0 if state.game.ascending else combatant.sheet.main_attack.speed
        slowed = later(state, -figures.total(figures.parts(combatant, "initiative")))
        init, _ = total_of(throws[key], [("", combatant.sheet.init_mod + speed + slowed)])
        play.emit(InitiativeSet(who=who, init=init, shift=combatant.shift))


def seat_latecomers(play: Play, ids: Iterable[Id]) -> None:
    """Newcomers take their group's number if it has one, and otherwise roll."""
    state = play.state
    known = {
        _sharing(state, it): it.init for it in state.in_order if it.init is not None and not it.dead
    }
    waiting = [who for who in ids if play[who].init is None]
    for who in waiting:
        assign(play, who, known.get(_sharing(state, play[who])))
    roll_for(play, [who for who in waiting if play[who].init is None])


def assign(play: Play, who: Id, init: int | None, shift: int = 0) -> None:
    if (play[who].init, play[who].shift) != (init, shift):
        play.emit(InitiativeSet(who=who, init=init, shift=shift))


def sort(play: Play) -> None:
    """Put the list in order. Ties stay as they stand."""
    state = play.state

    def place(who: Id) -> tuple[bool, bool, int]:
        number = figures.initiative(state[who])
        loses = figures.banned(state[who], "initiative") is not None
        return number is None, loses, later(state, number or 0)

    _reorder(play, sorted(state.order, key=place))


def put_beside(play: Play, who: Id, other: Id, *, after: bool, for_good: bool) -> None:
    """Move one next to another, taking that one's number for this round or for good."""
    if who == other:
        return
    number, own = figures.initiative(play[other]), play[who].init
    if number is not None and (for_good or own is None):
        assign(play, who, number)
    elif number is not None and own is not None:
        assign(play, who, own, number - own)
    order = [it for it in play.state.order if it != who]
    order.insert(order.index(other) + after, who)
    _reorder(play, order)


def _reorder(play: Play, order: list[Id]) -> None:
    if tuple(order) != play.state.order:
        play.emit(Ordered(order=tuple(order)))


def _sharing(state: State, combatant: Combatant) -> str:
    """Those with the same key share a die."""
    if state.settings.initiative == "side":
        return combatant.side
    grouped = state.settings.initiative == "group" and combatant.group
    return grouped or combatant.id
