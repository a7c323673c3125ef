"""Resolving a row's lasting effects into what stays on a combatant."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from critterm.combat import deadlines, figures, gear, lookup, releases
from critterm.combat.events import Afflicted
from critterm.combat.lasting import Ban, Bleeding, Deadline, Lasting, Modifier, Need, Needs
from critterm.combat.scene import Scene
from critterm.dice import rolling
from critterm.dice.notation import parse
from critterm.rules import effects as fx
from critterm.rules.amounts import BLOW_VARIABLES, check_amount, names_in
from critterm.rules.body import LIMBS, Side
from critterm.rules.ruleset import ConditionRule, Tier
from critterm.rules.timing import PERMANENT, SECONDS, parse_needs, parse_span

Passive = fx.Modify | fx.Move | fx.Forbid | fx.CapHp
Nested = tuple[Scene, fx.Effects]
"""Effects that are still to run, and the scene for them."""


def resolve(
    scene: Scene, effect: fx.Timed, usual_until: Iterable[str] = (), **fields: Any
) -> Lasting:
    """A lasting effect with its parent, its end and its label worked out."""
    until = list(effect.until or (() if effect.lasts else usual_until))
    parent = None
    if "wound" in until or not (until or effect.lasts):
        parent = scene.spot.wound if until else scene.group or scene.spot.wound
        until = [need for need in until if need != "wound"] + ([] if parent else ["healed"])
    own_label = fields.pop("label", "" if parent else scene.label)
    held = (*fields.get("do", ()), *effect.released, *filter(None, [effect.attempt]))
    resolved = {
        "label": effect.label or own_label,
        "parent": parent,
        "graded": scene.graded and parent is not None,
        "attempt": effect.attempt,
        "released": effect.released,
        "numbers": _numbers(scene, held),
    }
    if "expires" not in fields and effect.lasts not in (None, PERMANENT):
        resolved["expires"] = deadline(scene, effect.lasts or "", str(resolved["label"]))
    lasting_id = scene.play.new_id("w" if "injury" in fields else "e")
    return Lasting(id=lasting_id, until=needs(scene, until), **(resolved | fields))


def add(scene: Scene, lasting: Lasting) -> bool:
    """Put it on the subject, unless it would be over at once or its wound is gone."""
    over = lasting.expires and deadlines.has_passed(lasting.expires, scene.play.state)
    orphaned = lasting.parent and not scene.subject.lasting(lasting.parent)
    if orphaned or (over and lasting.on != "expiry"):
        return False
    scene.play.emit(
        Afflicted(who=scene.who, lasting=lasting.but(secret=_is_secret(scene, lasting)))
    )
    return True


def _is_secret(scene: Scene, lasting: Lasting) -> bool:
    """An effect is as secret as what it came from. Nobody can be kept from noticing a wound."""
    if lasting.injury or lasting.bleeding or lasting.gear:
        return False
    origin = scene.subject.lasting(lasting.parent) or scene.host
    return origin.secret if origin else scene.play.secret


def deadline(scene: Scene, duration: str, of: str, shared: str = "") -> Deadline:
    amount, unit = parse_span(duration)
    length = scene.play.roll(
        "duration", scene.who, scene.notation(amount), f"{unit}s of {of or scene.label}", shared
    )
    return deadlines.after(scene.play, max(0, length), unit)


def needs(scene: Scene, until: Iterable[str]) -> Needs:
    def need(kind: str, argument: str) -> Need:
        if kind == "spell" or not argument:
            return Need(kind=kind, name=argument)
        points = max(1, scene.amount(argument, "recovery", "points of healing"))
        # A wound carries its rate of rest, so that its card needs no ruleset.
        rate = str(scene.play.rules.resting.wounds) if kind == "rest" else ""
        return Need(kind=kind, points=points, name=rate)

    return tuple(tuple(need(*each) for each in parse_needs(text)) for text in until)


def _numbers(scene: Scene, effects: Iterable[fx.Effect]) -> dict[str, str]:
    """The blow's variables that these effects will want once the blow is long past."""
    texts = [
        value
        for effect in fx.walk(effects)
        for key, value in effect
        if isinstance(value, str) and key not in ("label", "note", "prompt", "modify", "item", "of")
    ]
    texts += [need for it in fx.walk(effects) if isinstance(it, fx.Timed) for need in it.until]
    names = {name for text in texts for name in names_in(text) if name in BLOW_VARIABLES}
    return {name: str(scene.variable(name)) for name in sorted(names)}


def side_of(scene: Scene, hand: fx.Hand) -> Side:
    if hand == "left" or hand == "right":
        return hand
    if hand == "random":
        lost = figures.lost_sides(scene.subject, scene.spot.region or "")
        sides = [side for side in ("left", "right") if side not in lost] or ["left"]
        picked = scene.play.pick("side", scene.roller, sides, "the side (1 is left)")
        return "left" if picked == "left" else "right"
    dominant = figures.weapon_side(scene.subject)
    return dominant if hand == "weapon" else figures.other_side(dominant)


def _scope(scene: Scene, scope: str) -> str:
    if scope == "opponent":
        return f"vs {scene.other}"
    if scope != "limb":
        return scope
    spot = scene.spot
    if spot.region is None or spot.region == "head":
        return "bite" if spot.region else "weapon"
    return gear.limb_scope(spot.region, spot.side if spot.region in LIMBS else None)


def traits(scene: Scene, effects: Iterable[Passive]) -> dict[str, Any]:
    """The modifiers, bans and cap that these effects come to."""
    modifiers: list[Modifier] = []
    bans: list[Ban] = []
    caps: list[int] = []
    for effect in effects:
        match effect:
            case fx.Modify():
                modifier = Modifier(
                    stat=effect.modify,
                    by=scene.amount(effect.by, "amount", f"the change to {effect.modify}"),
                    times=effect.times,
                    edge=effect.edge,
                    scope=_scope(scene, effect.scope),
                    sparing=effect.sparing and _scope(scene, effect.sparing),
                    stack=effect.stack,
                )
                modifiers.append(modifier)
            case fx.Move():
                modifiers.append(Modifier(stat="move", times=effect.move))
            case fx.Forbid():
                # Without a shield there is no bonus to lose.
                shieldless = not scene.subject.sheet.shield
                deeds = [it for it in effect.forbid if not (it == "shield_bonus" and shieldless)]
                bans += [ban(scene, deed, _scope(scene, effect.scope)) for deed in deeds]
            case fx.CapHp():
                caps.append(effect.cap_hp)
    return {"modifiers": tuple(modifiers), "bans": tuple(bans), "cap": min(caps, default=None)}


def ban(scene: Scene, deed: fx.Deed, scope: str = "all") -> Ban:
    worth = 0
    if deed == "dex_bonus":
        worth = lookup.usual(scene.play, scene.who, "dex_bonus")
    elif deed == "shield_bonus" and scene.subject.sheet.shield:
        worth = gear.shield(scene.subject, scene.play.rules).bonus
    return Ban(deed=deed, scope=scope, worth=worth)


def split(effects: fx.Effects) -> tuple[list[Passive], fx.Effects]:
    """The effects that fold into the one that holds them, and the rest."""
    folded = [it for it in effects if isinstance(it, Passive) and not (it.lasts or it.until)]
    return folded, tuple(it for it in effects if it not in folded)


def passive(scene: Scene, effect: Passive) -> None:
    if any((fields := traits(scene, [effect])).values()):
        add(scene, resolve(scene, effect, **fields))


def group(scene: Scene, effect: fx.Group) -> Nested:
    folded, rest = split(effect.do)
    lasting = resolve(scene, effect, label=effect.lasting, **traits(scene, folded))
    return replace(scene, group=lasting.id), rest if add(scene, lasting) else ()


def condition(scene: Scene, effect: fx.Condition, more: fx.Effects = (), **fields: Any) -> Nested:
    """A condition as the ruleset defines it, if it does, with `more` effects of the DM's own."""
    rules, written = scene.play.rules, effect.condition.casefold()
    name = rules.condition_names.get(written, written)
    rule = rules.conditions.get(name, ConditionRule())
    if {name, *rule.aliases} & set(scene.subject.sheet.immune):
        scene.play.tell("warning", f"is immune to being {name}", scene.who)
        return scene, ()
    folded, rest = split((*rule.do, *more))
    fields |= traits(scene, folded)
    lasting = resolve(scene, effect, rule.until, label=name, condition=name, **fields)
    for old in scene.subject.lastings:
        if old.condition in rule.ends:
            releases.end(scene.play, scene.who, old.id, "ends")
        alike = (old.condition, old.parent, old.until) == (name, lasting.parent, lasting.until)
        if alike and old.secret == _is_secret(scene, lasting):
            lasting = lasting.but(expires=_later(scene, old.expires, lasting.expires))
            releases.end(scene.play, scene.who, old.id, "")
    return replace(scene, group=lasting.id), rest if add(scene, lasting) else ()


def _later(scene: Scene, old: Deadline | None, new: Deadline | None) -> Deadline | None:
    if old is None or new is None:
        return None
    return max(
        new, old, key=lambda it: (deadlines.seconds_left(it, scene.play.state), not it.turn_of)
    )


def ticking(scene: Scene, moment: str) -> dict[str, Any]:
    due = scene.play.state.clock + SECONDS[moment] if moment in ("turn", "day") else None
    return {"on": moment, "due": due}


def hook(scene: Scene, effect: fx.On) -> None:
    add(scene, resolve(scene, effect, do=effect.do, **ticking(scene, effect.on)))


def timer(scene: Scene, effect: fx.After) -> None:
    extend = {}
    for cure, duration in effect.extend.items():
        amount, unit = parse_span(duration)
        length = scene.amount(amount, "duration", f"what {cure} adds")
        extend[cure] = deadlines.seconds_in(scene.play.state, length, unit)
    # Full hit points do not stop a timer that names no cure of its own.
    tied = effect.until or scene.group or scene.spot.wound
    lasting = resolve(
        scene,
        effect if tied else effect.but(lasts=PERMANENT),
        label=scene.label,
        on="expiry",
        do=effect.do,
        expires=deadline(scene, effect.after, effect.label or scene.label),
        extend=extend,
    )
    add(scene, lasting)


def bleed(scene: Scene, effect: fx.Bleed) -> None:
    tiers, limb = scene.play.rules.bleeding, scene.spot.region in LIMBS
    if tier := tiers.get(effect.bleed):
        bleeding = Bleeding(
            loss=tier.loss, tier=effect.bleed, ladder=_below(tiers, tier), limb=limb
        )
        own = effect if effect.lasts or effect.until else effect.but(lasts=PERMANENT)
        fields = ticking(scene, tier.every) | {"label": f"{effect.bleed} bleeding"}
    else:
        check_amount(effect.bleed)
        loss = scene.notation(effect.bleed)
        if not rolling.has_dice(parse(loss)):
            loss = str(rolling.maximum(parse(loss)))
        bleeding, own = Bleeding(loss=loss, limb=limb), effect
        fields = ticking(scene, effect.every) | {"label": "bleeding"}
    lasting = resolve(scene, own, bleeding=bleeding, **fields)
    if lasting.expires and lasting.expires.rounds is not None:
        # The round of the hit is the first of its ticks.
        ends = Deadline(rounds=lasting.expires.rounds - scene.play.mid_round)
        lasting = lasting.but(expires=ends)
    add(scene, lasting)


def _below(tiers: dict[str, Tier], top: Tier) -> dict[str, Tier]:
    return {name: tier for name, tier in tiers.items() if tier.severity <= top.severity}


def lose_ability(scene: Scene, effect: fx.LoseAbility) -> None:
    """One roll serves all the scores that a row names together."""
    lost = scene.amount(effect.lose, "amount", f"{' and '.join(effect.ability)} lost")
    loss = Modifier(
        stat="", by=-lost, times="1/2" if effect.halve else None, scope=_scope(scene, effect.scope)
    )
    modifiers = tuple(loss.but(stat=name) for name in effect.ability)
    timed = effect.lasts or effect.until or scene.group
    own = effect if timed else effect.but(lasts=PERMANENT)
    add(scene, resolve(scene, own, modifiers=modifiers, mends=effect.mends))


def note(scene: Scene, effect: fx.Note) -> None:
    add(scene, resolve(scene, effect, label=effect.note))
