"""What falls due as time passes: bleeding, dying, timers and the aftermath of a fight."""

from critterm.combat import deadlines, figures, hitpoints, releases
from critterm.combat.events import Altered, TimePassed
from critterm.combat.interpreter import passes, run, run_held
from critterm.combat.lasting import Id, Lasting
from critterm.combat.play import Play
from critterm.combat.scene import Scene
from critterm.combat.state import Combatant
from critterm.rules.timing import SECONDS


def end_round(play: Play) -> None:
    state = play.state
    play.mid_round = False
    play.emit(TimePassed(clock=state.clock + state.game.round_seconds, rounds=state.rounds + 1))
    run_due(play, round_ended=True)
    play.mid_round = True


def run_due(play: Play, *, round_ended: bool) -> None:
    """Run every tick and then every expiry that the clock has reached."""
    for combatant in play.state.in_order:
        who = combatant.id
        if combatant.dead or not (combatant.lastings or combatant.status == "dying"):
            continue
        ticks = [it for it in combatant.lastings if _is_due(play, it, round_ended)]
        for lasting in ticks:
            if lasting.due is not None:
                later = lasting.but(due=lasting.due + SECONDS[lasting.on or ""])
                play.emit(Altered(who=who, lasting=later))
        _bleed(play, who, [it for it in ticks if it.bleeding], round_ended)
        for lasting in ticks:
            run_held(play, who, lasting)
        for lasting in play[who].lastings:
            if lasting.bleeding and _helper_is_down(play, lasting.bleeding.helper):
                untended = lasting.but(expires=None, bleeding=lasting.bleeding.but(helper=None))
                play.emit(Altered(who=who, lasting=untended, why="is no longer being bound"))
            elif lasting.expires and deadlines.has_passed(lasting.expires, play.state):
                expire(play, who, lasting)


def _helper_is_down(play: Play, helper: Id | None) -> bool:
    tending = play.state.combatants.get(helper or "")
    return tending is not None and tending.status in figures.UNCONSCIOUS


def expire(play: Play, who: Id, lasting: Lasting) -> None:
    if play[who].lasting(lasting.id):
        scene = Scene.within(play, who, lasting)
        releases.end(play, who, lasting.id, "runs out" if lasting.on == "expiry" else "expires")
        if lasting.on == "expiry" and not play[who].dead:
            run(scene, lasting.do)


def expire_at_turn(play: Play, of: Id, edge: str) -> None:
    """End what lasts until the start or end of this combatant's turn."""
    if of not in play.awaited_turns:
        return
    for combatant in tuple(play.state.combatants.values()):
        for lasting in combatant.lastings:
            if lasting.expires and deadlines.falls_at_turn(lasting.expires, play.state, of, edge):
                expire(play, combatant.id, lasting)


def aftermath(play: Play) -> None:
    """Once the fighting stops, hit point caps take hold and convalescence begins."""
    for combatant in play.state.in_order:
        if combatant.max_hp is not None:
            hitpoints.drop_to(play, combatant.id, figures.hp_cap(combatant) or 0, "hit point cap")
        for lasting in combatant.lastings:
            if lasting.on == "aftermath":
                run_held(play, combatant.id, lasting)
                releases.end(play, combatant.id, lasting.id, "")


def is_sinking(combatant: Combatant) -> bool:
    """Dying, where critterm has the hit points to run it."""
    return combatant.status == "dying" and combatant.max_hp is not None


def _is_due(play: Play, lasting: Lasting, round_ended: bool) -> bool:
    if lasting.due is not None:
        return lasting.due <= play.state.clock
    return round_ended and lasting.on == "round"


def _bleed(play: Play, who: Id, bleeds: list[Lasting], round_ended: bool) -> None:
    """Above 0 hit points each bleed takes its own; below, all of them and dying take one loss."""
    if _is_down(play[who]):
        loss = _dying_loss(play, who) if round_ended and is_sinking(play[who]) else 0
        if loss or bleeds:
            hitpoints.hurt(play, who, max(1, loss), cause="bleeding" if bleeds else "dying")
    for lasting in bleeds:
        assert lasting.bleeding
        scene = Scene.within(play, who, lasting)
        if not _is_down(play[who]):
            loss = scene.amount(lasting.bleeding.loss, "bleed", lasting.label)
            hitpoints.hurt(play, who, max(1, loss), cause=lasting.label)
        rule = lasting.bleeding.rule
        if rule and rule.stops and not play[who].dead and passes(scene, rule.stops):
            releases.end(play, who, lasting.id, "stops")


def _is_down(combatant: Combatant) -> bool:
    return combatant.max_hp is not None and combatant.hp <= 0


def _dying_loss(play: Play, who: Id) -> int:
    dying = play.rules.dying
    if dying.stabilise and passes(Scene.of(play, who), dying.stabilise):
        hitpoints.set_status(play, who, "stable")
        return 0
    return dying.loss
