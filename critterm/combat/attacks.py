"""The attack pipeline that every base game shares: roll, judge, trigger, land."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from critterm.combat import afflictions, figures, gear, hitpoints, lookup, releases, trials
from critterm.combat.blows import Blow
from critterm.combat.events import Attacked, Rolled, Triggered
from critterm.combat.fields import weapon_named
from critterm.combat.figures import Part
from critterm.combat.interpreter import fire, run
from critterm.combat.lasting import Id, Lasting
from critterm.combat.play import Play
from critterm.combat.scene import Scene
from critterm.combat.sheet import Weapon
from critterm.combat.state import Combatant
from critterm.dice.calls import parse_call
from critterm.rules.amounts import names_in
from critterm.rules.effects import Edge
from critterm.rules.ruleset import Trigger

MAX_EXTRA_ATTACKS = 10

Kind = Literal["critical", "fumble", "failed_save"]


@dataclass(frozen=True)
class Swing:
    """One attack roll, before it has a target."""

    attacker: Id
    weapon: Weapon
    tags: frozenset[str]
    to_hit: int | None = None
    """Its own attack bonus, where that is not the sheet's."""
    bonus: int = 0
    situations: tuple[str, ...] = ()


def swings(play: Play, who: Id, weapon_name: str | None) -> Iterator[Swing]:
    """A named attack, or else the whole routine, with each iterative attack apart."""
    attacker = play[who]
    sheet = attacker.sheet
    names = (weapon_name,) if weapon_name else sheet.routine
    repeats: Counter[str] = Counter()
    for weapon in [weapon_named(sheet, name) for name in names] or [sheet.main_attack]:
        tags = frozenset(gear.attack_tags(attacker, weapon, repeats[weapon.name]))
        repeats[weapon.name] += 1
        bonuses = weapon.to_hit or (sheet.bonus if play.state.game.ascending else ())
        for bonus in bonuses or (None,):
            yield Swing(who, weapon, tags, bonus)


def obstacle(play: Play, swing: Swing) -> str | None:
    """Why the rules would not allow this swing."""
    attacker = play[swing.attacker]
    if trouble := gear.weapon_trouble(attacker, swing.weapon):
        return f"weapon {trouble.state}"
    return figures.hindrance(attacker, "attack", tags=swing.tags)


def attack(play: Play, swing: Swing, target: Id) -> None:
    """One swing, and any further attacks that its critical grants."""
    owed, made = 1, 0
    while made < min(owed, MAX_EXTRA_ATTACKS) and not (made and play[target].dead):
        owed += _attack_once(play, swing, target).extra_attacks
        made += 1


def blow_of(play: Play, swing: Swing, target: Id) -> Blow:
    blow = Blow(
        swing.attacker, target, swing.weapon, {*swing.tags, *swing.situations, f"vs {target}"}
    )
    if "backstab" in swing.situations:
        multiplier = play.rules.attacks.backstab
        blow.least_times = Scene.of(play, swing.attacker).amount(multiplier, "amount", "backstab")
    return blow


def suffer(scene: Scene, kind: Kind, trigger: Trigger) -> None:
    """A critical or fumble stands, so run what follows from it."""
    blow = scene.blow
    assert blow
    blow.critical = kind == "critical"
    scene.play.emit(Triggered(who=scene.roller, kind=kind, target=blow.victim))
    run(replace(scene, label=kind.replace("_", " ").capitalize()), trigger.do)


def try_trigger(scene: Scene, kind: Kind, trigger: Trigger | None, swing: Swing | None) -> None:
    if trigger is None or not scene.holds(trigger.when):
        return
    play, blow = scene.play, scene.blow
    assert blow
    scene = replace(scene, label=f"Natural {blow.numbers.get('natural', 'roll')}")
    stands = True
    if trigger.confirm and swing:
        stands = _roll_to_hit(play, swing, blow, confirming=True).hit == (kind == "critical")
    if stands and trigger.chance:
        chance = scene.amount(trigger.chance, "amount", "the chance")
        what = "fumble chance" if kind == "fumble" else "critical chance"
        stands = trials.percent_chance(play, scene.roller, what, chance)
    if stands:
        suffer(scene, kind, trigger)
    else:
        run(scene, trigger.unconfirmed)
    run(scene, trigger.always)


def exert(play: Play, who: Id) -> None:
    """An attack or a spell costs a disabled creature a hit point."""
    fire(play, who, "strenuous")
    if play[who].status == "disabled":
        hitpoints.hurt(play, who, 1, cause="strenuous action")


def _attack_once(play: Play, swing: Swing, target: Id) -> Blow:
    blow = blow_of(play, swing, target)
    spent = [it for it in play[swing.attacker].lastings if _is_spent_by(it, blow)]
    roll = _roll_to_hit(play, swing, blow, confirming=False)
    blow.numbers = {"total": roll.total or 0, "needed": roll.needed or 0}
    if roll.natural is not None:
        blow.numbers["natural"] = roll.natural
    if roll.hit:
        scene = Scene.of(play, target, blow)
        try_trigger(scene, "critical", play.rules.critical, swing)
        scene.land()
    else:
        blow.dealt = 0
        try_trigger(Scene.of(play, swing.attacker, blow), "fumble", play.rules.fumble, swing)
    for lasting in spent:
        releases.meet(play, swing.attacker, lasting, "attack", "used")
    fire(play, swing.attacker, "attack")
    return blow


def _is_spent_by(lasting: Lasting, blow: Blow) -> bool:
    scopes = [modifier.scope for modifier in lasting.modifiers] or ["all"]
    return lasting.awaits("attack") and any(scope in blow.tags for scope in scopes)


def _roll_to_hit(play: Play, swing: Swing, blow: Blow, *, confirming: bool) -> Attacked:
    who, victim = swing.attacker, _as_target(play, blow.victim)
    facing = {"all", "missile" if swing.weapon.ranged else "melee", f"vs {who}"}
    roll = Attacked(who=who, target=victim.id, weapon=swing.weapon.name, hit=True)
    if confirming:
        roll = roll.but(how="confirm")
    if "melee" in facing and figures.banned(victim, "defend"):
        roll = roll if confirming else roll.but(how="helpless")
    else:
        roll = _rolled(play, swing, blow, victim, facing, roll)
    if not confirming:
        kept = play.answers.kept_outcome(who, play.counts[f"swings {who}"])
        play.counts[f"swings {who}"] += 1
        if kept not in (None, roll.hit):
            roll = roll.but(hit=kept, how="kept")
    play.emit(roll)
    return roll


def _rolled(
    play: Play, swing: Swing, blow: Blow, victim: Combatant, facing: set[str], roll: Attacked
) -> Attacked:
    """Throw the d20 and judge it, asking for a player's figure only if the result needs it."""
    who, ascending = swing.attacker, play.state.game.ascending
    parts = _parts(play, swing, blow, victim, facing)
    edge = _edge(play[who], victim, blow.tags, facing)
    better_by = figures.total(figures.armor_parts(victim, facing))
    skill_name = "bonus" if ascending else "thac0"
    own_bonus = swing.to_hit if ascending else None

    def terms(base_ac: int, skill: int) -> tuple[int, list[Part]]:
        ac = figures.adjusted_ac(base_ac, better_by, play.state.game)
        return (ac, [("", skill), *parts]) if ascending else (skill - ac, parts)

    ac = lookup.known(play, victim.id, "ac")
    skill = lookup.known(play, who, skill_name) if own_bonus is None else own_bonus
    name = "confirm" if roll.how == "confirm" else "hit"
    purpose = f"{'the confirming roll' if name == 'confirm' else 'the attack'} on {victim.name}"
    if ac is not None and skill is not None:
        needed, added = terms(ac, skill)
        purpose += f", needs {needed - figures.total(added)}"
    else:
        purpose += " (or call it: ac4, yes, no)"
    rolled = play.die(name, who, trials.pool_of(trials.D20[edge]), purpose, ("outcome", "ac"))
    call = parse_call(rolled.called) if rolled.called else None
    roll = roll.but(edge=edge, natural=None if call else rolled.value)

    if call and call.kind == "outcome":
        return roll.but(hit=bool(call.value))
    if None in (ac, skill) and roll.natural in (1, 20) and not _reads_margin(play, roll):
        return roll.but(hit=roll.natural == 20)
    shown = trials.worded(rolled, [("", own_bonus or (ascending and skill) or 0), *parts])
    if call and call.kind == "ac":
        shown = f"a hit on AC {call.value}"
    question = f"does {shown} {'confirm against' if name == 'confirm' else 'hit'} {victim.name}?"
    if ac is None:
        ac = lookup.figure_or_outcome(play, victim.id, "ac", question)
    if isinstance(ac, bool):
        return roll.but(hit=ac)
    if call and call.kind == "ac":
        actual = figures.adjusted_ac(ac, better_by, play.state.game)
        return roll.but(hit=call.value >= actual if ascending else call.value <= actual)
    if skill is None:
        skill = (
            0 if call and ascending else lookup.figure_or_outcome(play, who, skill_name, question)
        )
    if isinstance(skill, bool):
        return roll.but(hit=skill)
    return _judged(roll, rolled, *terms(ac, skill))


def _reads_margin(play: Play, roll: Attacked) -> bool:
    """Whether the trigger for a natural 1 or 20 depends on the number that was needed."""
    trigger = play.rules.critical if roll.natural == 20 else play.rules.fumble
    if trigger is None or roll.how == "confirm":
        return False
    return "needed" in names_in(f"{trigger.when} {trigger.chance}")


def _judged(roll: Attacked, rolled: Rolled, needed: int, parts: list[Part]) -> Attacked:
    total, counted = trials.total_of(rolled, parts)
    hit = roll.natural == 20 or (roll.natural != 1 and total >= needed)
    return roll.but(hit=hit, total=total, needed=needed, parts=counted)


def _parts(play: Play, swing: Swing, blow: Blow, victim: Combatant, facing: set[str]) -> list[Part]:
    situations = play.rules.attacks.situations
    own = 0 if play.state.game.ascending else swing.to_hit or 0
    exposed = figures.parts(victim, "defense", facing)
    return [
        ("", own + swing.bonus),
        ("magic", swing.weapon.magic),
        *((word, situations[word]) for word in swing.situations if word in situations),
        *figures.parts(play[swing.attacker], "attack", blow.tags),
        *((f"{label} foe", -amount) for label, amount in exposed),
    ]


def _edge(attacker: Combatant, victim: Combatant, tags: set[str], facing: set[str]) -> Edge | None:
    """The victim's disadvantage in defense is the attacker's advantage."""
    turned = {"advantage": "disadvantage", "disadvantage": "advantage", None: None}
    foes = (turned[edge] for edge in trials.edges_on(victim, "defense", facing))
    return trials.net_edge([*tags, *trials.edges_on(attacker, "attack", tags), *foes])


def _as_target(play: Play, who: Id) -> Combatant:
    """One who is down is as open to attack as the base game's unconscious."""
    victim, rule = play[who], play.rules.conditions.get("unconscious")
    if rule is None or not (victim.status in ("dying", "stable") or figures.knocked_out(victim)):
        return victim
    traits = afflictions.traits(Scene.of(play, who), afflictions.split(rule.do)[0])
    down = Lasting(id="", label=figures.hindrance(victim) or "", condition="unconscious", **traits)
    return victim.but(lastings=(*victim.lastings, down))
