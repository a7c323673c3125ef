"""Magical cures, first aid, and the small actions that undo a fumble."""

from critterm.combat import afflictions, deadlines, figures, hitpoints, releases
from critterm.combat.events import Altered
from critterm.combat.interpreter import passes, run
from critterm.combat.lasting import Deadline, Id, Lasting, Need
from critterm.combat.play import Play
from critterm.combat.scene import Scene
from critterm.combat.state import Combatant
from critterm.dice import rolling
from critterm.dice.notation import parse
from critterm.errors import Refusal
from critterm.rules import effects as fx
from critterm.rules.ruleset import Aid, Cure

NO_WOUND = "none"


def potency(cure: Cure) -> int:
    """What a cure could heal at best, which decides what it closes."""
    if cure.potency is not None:
        return cure.potency
    return rolling.maximum(parse(cure.dice)) if cure.dice else 0


def cast_cure(play: Play, who: Id, name: str, cure: Cure, aim: Id | None, by: Id | None) -> None:
    """One casting closes one wound, treats all bleeding and restores hit points."""
    if play[who].dead:
        raise Refusal(f"{play[who].name} is dead (see raise)")
    power, spells = potency(cure), (name, *cure.counts_as)
    aimed = _aim(play, who, power, spells, aim)
    spent_on_bone = aimed and aimed.injury and aimed.injury.exclusive and not cure.full
    amount = 0
    if cure.full:
        amount = max(1, (play[who].max_hp or 0) - play[who].hp + play[who].nonlethal)
    elif cure.dice and not spent_on_bone:
        amount = play.roll("amount", by or who, cure.dice, cure.title, shared=who)
    # Wounds close first, to lift any cap, but the dice belong beside the hit points.
    dice = play.take_back_dice()

    def progress(need: Need) -> Need | None:
        if need.kind == "pool":
            return releases.less(need, max(amount, power * cure.full))
        met = (need.kind == "magic" and power) or (need.kind == "spell" and need.name in spells)
        return None if met else need

    def toward_closing(need: Need) -> Need | None:
        return None if _closes(need, power, spells) else need

    if aimed and aimed.injury and aimed.injury.leaves and "regenerate" not in spells:
        releases.lessen(play, who, aimed)
    elif aimed:
        releases.advance(play, who, aimed, toward_closing, "healed")
    for lasting in play[who].lastings:
        if lasting.condition in cure.ends:
            releases.end(play, who, lasting.id, "cured")
        elif lasting.bleeding and (rule := lasting.bleeding.rule):
            reached = [needed for needed in rule.magic if power >= max(1, needed)]
            if reached:
                _lower_bleeding(play, who, lasting, rule.magic[max(reached)], "stops")
        elif name in lasting.extend and lasting.expires:
            left = deadlines.seconds_left(lasting.expires, play.state) + lasting.extend[name]
            ends = lasting.expires.but(rounds=None, turn_of=None, clock=play.state.clock + left)
            play.emit(Altered(who=who, lasting=lasting.but(expires=ends), why="put off"))
        elif not (lasting.injury and lasting.awaits("spell") and not lasting.awaits("pool")):
            releases.advance(play, who, lasting, progress, "healed")
    play.events += dice
    if cure.dice or cure.full:
        hitpoints.heal(play, who, amount, by=by, cause=cure.title)
    else:
        play.tell("note", f"receives {cure.title}", who)
    if power:
        hitpoints.stabilise(play, who)
    if cure.dice and play[who].wounds and not (aimed or aim or _closable(play[who], power, spells)):
        play.tell("warning", "has no wound that this cure is strong enough to close", who)


def _closes(need: Need, power: int, spells: tuple[str, ...]) -> bool:
    if need.kind == "spell":
        return need.name in spells
    return power > 0 and need.kind in ("healed", "potency") and need.points <= power


def _closable(patient: Combatant, power: int, spells: tuple[str, ...]) -> list[Lasting]:
    return [
        lasting
        for lasting in patient.lastings
        if any(
            _closes(need, power, spells if lasting.injury else ())
            for needs in lasting.until
            for need in needs
        )
    ]


def _aim(
    play: Play, who: Id, power: int, spells: tuple[str, ...], aim: Id | None
) -> Lasting | None:
    """The wound that a cure goes to: the DM's pick, or the worst that it can close."""
    patient = play[who]
    closable = _closable(patient, power, spells)
    if aim == NO_WOUND:
        return None
    if aim:
        wound = patient.lasting(aim)
        if wound is None:
            raise Refusal("that wound is gone")
        if wound not in closable:
            raise Refusal(f"this cure cannot close {wound.label.lower()}")
        return wound
    closable.sort(key=lambda it: -(it.injury.severity if it.injury else 0))
    if not closable or (
        len(closable) == 1 and not (closable[0].injury and closable[0].injury.exclusive)
    ):
        return next(iter(closable), None)
    numbered = [*patient.wounds, *(it for it in closable if not it.injury)]
    by_number = {str(numbered.index(it) + 1): it for it in closable}
    options = {number: _as_option(it) for number, it in by_number.items()}
    return by_number.get(play.choose("wound", who, "which wound?", options | {NO_WOUND: "hp only"}))


def _as_option(lasting: Lasting) -> str:
    if not (injury := lasting.injury):
        return lasting.label
    words = (injury.side, injury.part, injury.grade, "(gives no hp)" * injury.exclusive)
    return " ".join(filter(None, words))


def _lower_bleeding(play: Play, who: Id, lasting: Lasting, to: str | None, why: str) -> None:
    assert lasting.bleeding
    tier = lasting.bleeding.ladder.get(to or "")
    if tier is None:
        releases.end(play, who, lasting.id, why)
        return
    bleeding = lasting.bleeding.but(tier=to, loss=tier.loss)
    ticks = afflictions.ticking(Scene.of(play, who), tier.every)
    lesser = lasting.but(bleeding=bleeding, label=f"{to} bleeding", **ticks)
    play.emit(Altered(who=who, lasting=lesser, why="slows"))


def bind(play: Play, who: Id, helper: Id, *, trained: bool) -> None:
    """Tend everything on one patient that first aid can help."""
    patient = play[who]
    wounds = [
        it for it in patient.lastings if it.awaits("aid") or (it.bleeding and it.bleeding.tier)
    ]
    if patient.dead or not (wounds or patient.status == "dying"):
        raise Refusal(f"{patient.name} has nothing that binding would help")
    if why := figures.hindrance(play[helper]):
        play.tell("warning", f"should not be able to bind ({why}); by= names a helper", helper)
    for lasting in wounds:
        if lasting.bleeding and lasting.bleeding.rule:
            _bind_tier(play, who, lasting, helper, trained)
        else:
            perform(play, who, lasting, "aid", "bound", helper)
    test = play.rules.dying.aid
    if play[who].status == "dying" and (test is None or passes(Scene.of(play, helper), test)):
        hitpoints.stabilise(play, who)
    if "binding" not in play[helper].conditions:
        _occupy(play, helper, "this round")


def _bind_tier(play: Play, who: Id, lasting: Lasting, helper: Id, trained: bool) -> None:
    assert lasting.bleeding and lasting.bleeding.rule
    limb = lasting.bleeding.limb
    ways = [
        it for it in lasting.bleeding.rule.aid if trained >= it.trained and limb >= it.limbs_only
    ]
    way: Aid | None = max(ways, key=lambda it: it.trained, default=None)
    if way is None:
        play.tell("warning", f"has {lasting.label} that only a healer or magic can slow", who)
    elif way.test is None or passes(Scene.of(play, helper), way.test):
        if way.to is None and play.mid_round and way.takes != "this round":
            finished = _occupy(play, helper, way.takes)
            tended = lasting.but(expires=finished, bleeding=lasting.bleeding.but(helper=helper))
            play.emit(Altered(who=who, lasting=tended, why="being bound"))
        else:
            _lower_bleeding(play, who, lasting, way.to, "bound")


def _occupy(play: Play, helper: Id, duration: str) -> Deadline:
    """Keep the helper from fighting for as long as the aid takes."""
    scene = Scene.of(play, helper)
    ends = afflictions.deadline(scene, duration, "binding")
    busy = fx.Condition(condition="binding", lasts=duration)
    afflictions.condition(scene, busy, (fx.Forbid(forbid=("attack",)),), expires=ends)
    return ends


def perform(play: Play, who: Id, lasting: Lasting, action: str, why: str, actor: Id) -> None:
    """Try the action that ends an effect, with any test that it takes and any price."""
    scene = Scene.within(play, who, lasting)
    if lasting.attempt and not passes(Scene.within(play, actor, lasting), lasting.attempt):
        return
    releases.meet(play, who, lasting, action, why)
    run(scene, lasting.released)
