"""The attack pipeline that every base game shares: roll, judge, trigger, land."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from critterm.combat import figures, gear, hitpoints, releases, trials
from critterm.combat.blows import Blow
from critterm.combat.events import Triggered
from critterm.combat.fields import weapon_named
from critterm.combat.interpreter import fire, run
from critterm.combat.lasting import Id, Lasting
from critterm.combat.play import Play
from critterm.combat.scene import Scene
from critterm.combat.to_hit import Swing, roll_to_hit
from critterm.rules.ruleset import Trigger

MAX_EXTRA_ATTACKS = 10

Kind = Literal["critical", "fumble", "failed_save"]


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
        stands = roll_to_hit(play, swing, blow, confirming=True).hit == (kind == "critical")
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
    roll = roll_to_hit(play, swing, blow)
    blow.came_from(roll.natural, roll.total, roll.needed)
    if roll.hit:
        scene = Scene.of(play, target, blow)
        if not gear.has_type(play[target].sheet.immune, swing.weapon.type):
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
