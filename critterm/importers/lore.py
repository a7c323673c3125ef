"""What a name tells: a weapon's edge and size, a creature's body, a suit of armor."""

import re
from typing import Any

from critterm.importers.prose import singular
from critterm.rules.ruleset import DAMAGE_TYPES

SIZE_WORDS = {
    "fine": "T", "diminutive": "T", "tiny": "T", "small": "S", "medium": "M", "large": "L",
    "huge": "H", "gargantuan": "G", "colossal": "G",
}  # fmt: skip

# The ending of a weapon's name, first match first. A size of None follows the wielder's.
_WEAPONS: tuple[tuple[str, str, str | None, bool], ...] = (
    ("bow|dart|arrow|bolt|blowgun", "piercing", "M", True),
    ("sling", "bludgeoning", "S", True),
    ("rock|boulder", "bludgeoning", "L", True),
    ("javelin", "piercing", "M", True),
    ("dagger|knife|short ?sword", "piercing", "S", False),
    ("pike|lance", "piercing", "L", False),
    ("spear|trident|rapier|pick|fork", "piercing", "M", False),
    ("great ?sword|great ?axe|halberd|glaive|pole ?arm|handed sword", "slashing", "L", False),
    ("hand ?axe|sickle", "slashing", "S", False),
    ("sword|axe|scimitar|sabre|whip|scythe|falchion", "slashing", "M", False),
    ("great ?club|maul|staff", "bludgeoning", "L", False),
    ("club|mace|hammer|flail|morning ?star", "bludgeoning", "M", False),
    ("bite|beak|sting|stinger|gore|horn|tusk|fang|spike", "piercing", None, False),
    ("claw|talon|rake|pincer", "slashing", None, False),
    ("slam|fist|hoof|tail|wing|tentacle|ram|butt|hug|kick|pseudopod", "bludgeoning", None, False),
)


_BODIES = {
    "monster": "aberration monstrosity dragon ooze plant elemental swarm vermin magical wyvern "
    "hydra spider beetle centipede scorpion ant worm slime jelly pudding cube basilisk chimera "
    "manticore griffon hippogriff stirge snake serpent crawler cockatrice wasp crab octopus",
    "animal": "beast animal rat wolf worg dog hound bear boar lion tiger cat panther horse mule "
    "bat ape crocodile toad frog weasel badger hyena jackal owlbear bull elk lizard",
}
_BODY_OF = {word: body for body, words in _BODIES.items() for word in words.split()}

_SIZES = {
    "T": "centipede bat pixie sprite imp",
    "S": "goblin kobold halfling gnome rat stirge",
    "L": "ogre troll bugbear gnoll minotaur owlbear horse griffon",
    "H": "giant dragon hydra wyvern",
}
_SIZE_OF = {word: size for size, words in _SIZES.items() for word in words.split()}

_ARMORS = {
    "studded": "studded", "chain shirt": "chain-shirt", "breastplate": "breastplate",
    "half plate": "half-plate", "full plate": "plate", "plate": "plate", "splint": "splint",
    "banded": "banded", "scale mail": "scale", "ring mail": "ring", "chain": "chain",
    "leather": "leather", "hide armor": "hide", "padded": "padded",
}  # fmt: skip
# Each game's nearest suit to one that it lacks.
_STAND_INS = {
    "2e": {"chain-shirt": "chain", "breastplate": "scale", "half-plate": "plate"},
    "3.5": {"ring": "studded", "brigandine": "scale"},
    "5e": {"banded": "splint", "brigandine": "scale", "full-plate": "plate"},
}


def weapon_figures(name: str, wielder_size: str) -> dict[str, Any]:
    """The type and size of an attack, or nothing if its name does not tell."""
    natural_size = {"T": "T", "S": "S", "M": "S", "L": "M"}.get(wielder_size, "L")
    for endings, edge, size, ranged in _WEAPONS:
        if re.search(rf"(?:{endings})s?\b", name.lower()):
            return {"type": edge, "weapon_size": size or natural_size, "ranged": ranged}
    return {}


def damage_type(text: str) -> str | None:
    return next((w for w in re.findall("[a-z]+", text.lower()) if w in DAMAGE_TYPES), None)


def size_in(text: str) -> str | None:
    words = re.findall("[a-z]+", text.lower())
    return next((SIZE_WORDS[word] for word in words if word in SIZE_WORDS), None)


def body_of(name: str, kind: str = "") -> str:
    """The table that criticals use. A creature type counts for more than a name, but for beasts."""
    kinds = re.findall("[a-z]+", kind.lower())
    if {"humanoid", "giant"} & set(kinds):
        return "humanoid"
    by_name = _BODY_OF.get(_noun(name))
    by_kind = next((_BODY_OF[word] for word in kinds if word in _BODY_OF), None)
    return (by_name if by_kind != "monster" else None) or by_kind or "humanoid"


def usual_size(name: str) -> str:
    return _SIZE_OF.get(_noun(name), "M")


def _noun(name: str) -> str:
    """The creature itself: the last word of `Wolf spider`, and the first of `Rat, giant`."""
    words = re.findall("[a-z]+", re.split(r",|\(| of ", name.lower())[0])
    return singular(words[-1]) if words else ""


def gear_in(text: str, base: str) -> dict[str, Any]:
    """The armor and shield that a note beside the AC names."""
    words = text.lower().replace("-", " ").replace("armour", "armor")
    suit = next((suit for spelling, suit in _ARMORS.items() if spelling in words), None)
    shield = bool(re.search(r"(?<!without )(?<!with )(?<!no )(?:shield|buckler)", words))
    gear: dict[str, Any] = {"armor": suit and suit_in(base, suit), "shield": shield}
    if shield and base == "3.5":
        weight = "light-" if re.search(r"light (?:\w+ )?shield", words) else ""
        kind = weight + ("steel" if "steel shield" in words else "wood")
        gear["shield_kind"] = "buckler" if "buckler" in words else kind
    return gear


def suit_in(base: str, suit: str) -> str:
    if base != "2e" and suit in ("bronze-plate", "field-plate"):
        return "plate"
    return _STAND_INS[base].get(suit, suit)
