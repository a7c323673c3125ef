"""Whose turn it is. The turn goes to the first in the order who has not had one."""

from collections.abc import Iterable

from critterm.combat import clock, figures, hitpoints, initiative
from critterm.combat.events import Afflicted, Altered, Cast, RoundBegan, TurnBegan, TurnEnded
from critterm.combat.lasting import Deadline, Id
from critterm.combat.play import Play

LAIR_INITIATIVE = 20


def begin_round(play: Play) -> None:
    """Roll what initiative is due. Round 1 keeps any number that the DM has given."""
    state = play.state
    play.mid_round = True
    reroll = state.round > 0 and state.rerolls
    for combatant in state.in_order:
        casting = combatant.casting.time if combatant.casting else 0
        initiative.assign(play, combatant.id, combatant.init, initiative.later(state, casting))
    able = (it for it in state.in_order if not (it.dead or it.benched))
    rolling = [it.id for it in able if reroll or it.init is None]
    initiative.roll_for(play, rolling)
    initiative.sort(play)
    play.emit(RoundBegan(round=state.round + 1, opening=bool(rolling)))
    for combatant in play.state.in_order:
        if combatant.sheet.lair and not figures.hindrance(combatant):
            play.tell(
                "reminder", f"has a lair action on initiative {LAIR_INITIATIVE}", combatant.id
            )


def seat_next(play: Play) -> None:
    """Give the turn to whoever is next, going into a new round if need be."""
    if not seat_in_round(play):
        clock.end_round(play)
        begin_round(play)
        seat_in_round(play)


def seat_in_round(play: Play) -> bool:
    done = set(play.state.done)
    for who in play.state.order:
        if who in done:
            continue
        if not figures.is_passed_over(play[who]) or _wakes_now(play, who):
            begin_turn(play, who)
            return True
        pass_over(play, who)
    return False


def reseat_opening(play: Play) -> None:
    """Until somebody acts, the turn follows the top of a freshly rolled order."""
    state = play.state
    waiting = (who for who in state.order if who not in state.done)
    if state.opening and next(waiting, None) != state.active:
        _take_back_turn(play)
        seat_in_round(play)


def _take_back_turn(play: Play) -> None:
    """Restore what ended at the start of a turn that, it turns out, comes later."""
    restored: set[Id | None] = set()
    for who, lasting in play.state.lapsed:
        anchored = (
            lasting.expires and lasting.expires.turn_of == play.state.active and not lasting.do
        )
        owner = play.state.combatants.get(who)
        if (anchored or lasting.parent in restored) and owner and not owner.lasting(lasting.id):
            restored.add(lasting.id)
            play.emit(Afflicted(who=who, lasting=lasting))


def begin_turn(play: Play, who: Id, *, skipped: bool = False) -> None:
    first_time = who not in play.state.begun
    play.emit(TurnBegan(who=who, skipped=skipped))
    clock.expire_at_turn(play, who, "start")
    if first_time:
        if clock.is_sinking(play[who]):
            hitpoints.death_save(play, who)
        if play[who].sheet.legendary and not skipped:
            play.tell("reminder", f"regains {play[who].sheet.legendary} legendary actions", who)
    finish_casting(play, who)


def finish_casting(play: Play, who: Id) -> None:
    if casting := play[who].casting:
        lost = casting.spoiled or figures.hindrance(play[who], "cast")
        play.emit(Cast(who=who, casting=casting, stage="lost" if lost else "done"))


def end_turn(play: Play, who: Id) -> None:
    clock.expire_at_turn(play, who, "end")
    play.emit(TurnEnded(who=who))


def pass_over(play: Play, who: Id) -> None:
    begin_turn(play, who, skipped=True)
    end_turn(play, who)


def admit(play: Play, ids: Iterable[Id]) -> None:
    """Slot newcomers into the order. One whose place has gone by waits for the next round."""
    newcomers = list(ids)
    if play.state.round:
        initiative.seat_latecomers(play, newcomers)
    initiative.sort(play)
    state = play.state
    if state.opening and state.active:
        return  # nobody has acted, so no place has gone by
    if state.active:
        gone_by = set(state.order[: state.order.index(state.active)])
        for who in newcomers:
            if who in gone_by:
                play.emit(TurnEnded(who=who))
    elif state.round:
        seat_in_round(play)


def hand_on_deadlines(play: Play, leaving: set[Id]) -> None:
    """What was to end at a leaver's turn now ends where that turn would have come."""
    order = play.state.order
    for combatant in play.state.in_order:
        for lasting in combatant.lastings:
            ends = lasting.expires
            if ends and ends.turn_of and ends.turn_of in leaving and combatant.id not in leaving:
                following = (it for it in order[order.index(ends.turn_of) :] if it not in leaving)
                moved = Deadline(rounds=ends.rounds, turn_of=next(following, None))
                play.emit(Altered(who=combatant.id, lasting=lasting.but(expires=moved)))


def _wakes_now(play: Play, who: Id) -> bool:
    """A sleep that ends as this very turn starts does not cost the turn."""
    if who not in play.state.begun and not play[who].dead:
        clock.expire_at_turn(play, who, "start")
    return not figures.is_passed_over(play[who])
