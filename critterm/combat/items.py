"""Dropping, damaging and destroying gear, and the saves that it gets."""

from typing import Any, Literal

from critterm.combat import afflictions, figures, gear, trials
from critterm.combat.lasting import Gear, Modifier
from critterm.combat.scene import Scene
from critterm.rules import effects as fx
from critterm.rules.ruleset import Sturdiness, look_up
from critterm.rules.terms import counted

GearSlot = Literal["weapon", "shield", "helm", "armor", "suit"]

COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
_UNTIL = {"dropped": "pickup", "stuck": "free"}
_STATE_WORDS = {"destroyed": "ruined", "disabled": "out of use", "worsened": "damaged"}


def item_save(scene: Scene, test: fx.Test, by: int) -> bool:
    owner, rules = scene.subject, scene.play.rules
    materials = look_up(rules.item_saves, test.against, "item save")
    made_of = gear.material(owner, test.of, scene.weapon, rules)
    needed = materials.get(made_of) or max(materials.values())
    magic = scene.weapon.magic if test.of == "weapon" else 0
    parts = [
        ("damage" * ("blow" in test.by), by),
        ("magic", magic),
        *figures.parts(owner, "item_saves"),
    ]
    what = f"{'armor' if test.of == 'suit' else test.of} save"
    return trials.attempt(
        scene.play, trials.Trial(owner.id, "item", what, dc=needed, parts=parts)
    ).passed


def present(scene: Scene, slot: str) -> bool:
    return gear.has_item(scene.subject, slot, scene.spot.region, scene.weapon)


def affect(scene: Scene, effect: fx.Item) -> None:
    slots: list[GearSlot]
    match effect.item:
        case "gear" | "potions" | "flammables":
            return _prompt(scene, effect)
        case "held":
            slots = [] if scene.holds("part_is shield_arm") else ["weapon"]
            slots += [] if scene.holds("part_is weapon_arm") else ["shield"]
        case "armor" if scene.spot.region is None:
            slots = ["suit"]
        case _:
            slots = [effect.item]
    for slot in slots:
        if present(scene, slot):
            _affect(scene, effect, slot)
    return None


def _prompt(scene: Scene, effect: fx.Item) -> None:
    """critterm keeps no inventory, so the DM picks."""
    amount = scene.amount(effect.by, "amount", "the gear")
    if effect.state == "damaged":
        words = f"has a piece of gear take {amount} damage, less hardness"
    else:
        things = counted(amount, "carried item")
        words = (
            f"has {things if effect.item == 'gear' else effect.item} {effect.mark or effect.state}"
        )
    scene.play.tell("prompt", words, scene.who)


def _affect(scene: Scene, effect: fx.Item, slot: GearSlot) -> None:
    piece = Gear(
        slot=slot,
        state=effect.state,
        region=scene.spot.region if slot == "armor" else None,
        weapon=scene.weapon.name if slot == "weapon" else None,
        mark=effect.mark,
    )
    if effect.state == "damaged":
        piece = _battered(scene, piece, scene.amount(effect.by, "damage", f"damage to the {slot}"))
        if not piece.points:
            scene.play.tell("note", f"has the {slot} hold: too hard to harm", scene.who)
            return
    label = f"{_name(piece)} {_condition(scene, effect, piece)}"
    fields = _costs(scene, effect, piece) | {"label": label[0].upper() + label[1:], "gear": piece}
    lasting = afflictions.resolve(scene, effect, [_UNTIL.get(piece.state, "repair")], **fields)
    if piece.state in ("stuck", "disabled") and scene.group and not effect.until:
        lasting = lasting.but(parent=scene.group, until=())
    afflictions.add(scene, lasting)
    scene.spot.marks = sum(it.mark == effect.mark for it in gear.troubles(scene.subject, slot))


def _name(piece: Gear) -> str:
    if piece.slot == "weapon" and piece.weapon and not piece.weapon.startswith("attack"):
        return piece.weapon
    if piece.region:
        return f"{piece.region} armor"
    return "armor" if piece.slot == "suit" else piece.slot


def _condition(scene: Scene, effect: fx.Item, piece: Gear) -> str:
    if piece.state == "damaged":
        return f"damaged ({piece.points} hp)"
    words = piece.mark or _STATE_WORDS.get(piece.state, piece.state)
    if effect.direction:
        way = scene.play.pick("direction", scene.who, COMPASS, "direction, clockwise from north")
    else:
        way = "away"
    if effect.distance:
        words += f" {scene.amount(effect.distance, 'distance', 'feet')} ft {way}"
    return words


def _costs(scene: Scene, effect: fx.Item, piece: Gear) -> dict[str, Any]:
    """What the item's state does to its owner's figures."""
    owner, rules = scene.subject, scene.play.rules
    if piece.slot == "shield" and piece.out_of_use:
        return {"bans": (afflictions.ban(scene, "shield_bonus"),)}
    if piece.state == "worsened":
        loss = scene.amount(effect.by, "amount", f"harm to the {piece.slot}")
    elif piece.out_of_use and piece.region:
        usual = gear.suit(owner, rules).shares.get(piece.region, 1)
        loss = usual if owner.sheet.armor_share is None else owner.sheet.armor_share
    else:
        loss = gear.suit(owner, rules).bonus if piece.out_of_use and piece.slot == "suit" else 0
    if piece.slot == "weapon":
        modifier = Modifier(stat="attack", by=-loss, scope=f"with {piece.weapon}")
    else:
        modifier = Modifier(stat="ac", by=-min(loss, gear.bonus_left(owner, piece.slot, rules)))
    return {"modifiers": (modifier,) if modifier.by else ()}


def _battered(scene: Scene, piece: Gear, damage: int) -> Gear:
    """The item after damage less its hardness, destroyed if its hit points are gone."""
    owner, rules, weapon = scene.subject, scene.play.rules, scene.weapon
    if piece.slot == "weapon":
        kind = f"{gear.material(owner, 'weapon', weapon, rules)} {weapon.weapon_size}"
    else:
        kind = gear.shield_kind(owner, rules) if piece.slot == "shield" else piece.slot
    nothing = Sturdiness(hardness=0, hp=0)
    base = rules.objects.get(kind) or rules.objects.get("other", nothing)
    plus, pluses = rules.objects.get("each plus", nothing), weapon.magic * (piece.slot == "weapon")
    points = max(0, damage - base.hardness - plus.hardness * pluses)
    earlier = sum(it.points for it in gear.troubles(owner, piece.slot) if it.weapon == piece.weapon)
    broken = points and earlier + points >= base.hp + plus.hp * pluses
    return piece.but(points=points, state="destroyed" if broken else "damaged")
