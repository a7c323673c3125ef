"""Made-up monsters in the layouts that DMs bring."""

AD_AND_D = "Bog ghouls (3): AC 6; MV 9; HD 2; hp 11 each; THAC0 19; #AT 3; Dmg 1-3/1-3/1-6; SZ M"
FIRST_EDITION = "Mire rats (3): AC 7; MV 12; HD ½; hp 4, 3, 1; #AT 1; D 1-3."
BASIC_FANTASY = "Footpad: AC 13 (11), HD 1, #At 1 weapon, Dam 1d8, Mv 30', Sv F1, Ml 8"
OSE = """\
* {1d6+1} {@mood} mudlings
  |
  AC 6 [13], HD 1–1 (3hp), Att 2 × claw (1d4),
  1 × bite (1d6 or by weapon), THAC0 19 [0], MV
  60’ (20’), SV D14 W15 P16 B17 S18 (NH), ML 7 (9 with king), XP 5 (king: 35),
  TT R (C)
  . Slippery: hard to hold.
"""
THIRD = """\
Fen Brute
Large Giant
Hit Dice: 4d8+11 (29 hp)
Initiative: –1
Speed: 30 ft. in hide armor (6 squares)
Armor Class: 16 (–1 size, –1 Dex, +5 natural, +3 hide armor), touch 8, flat-footed 16
Attack: Greatsword +9 melee (2d6+9/19–20)
Full Attack: Greatsword +9/+4 melee (2d6+9/19–20 plus 1d6 cold) and 2 horns +2 melee (1d4)
or longbow (+4 Str bonus) +1 ranged (1d8/×3)
Special Qualities: Immunity to cold, vulnerability to fire
Saves: Fort +6, Ref +0, Will –1
Abilities: Str 21, Dex 8, Con —, Int 6, Wis 10, Cha 7
Challenge Rating: 3
"""
MULTIATTACK = "The stalker makes three attacks: one with its bite and two with its claws."
BITE = (
    "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. "
    "Hit: 7 (1d8 + 3) piercing damage plus 3 (1d6) acid damage."
)
CLAW = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d4 + 3) slashing damage."
FIFTH = f"""\
Reed Stalker
Large monstrosity, unaligned
Armor Class 14 (natural armor)
Hit Points 45 (6d10 + 12)
Speed 40 ft.
STR DEX CON INT WIS CHA
16 (+3) 14 (+2) 15 (+2) 3 (–4) 12 (+1) 6 (–2)
Saving Throws Dex +4
Damage Resistances cold; bludgeoning, piercing, and slashing from nonmagical attacks
Challenge 2 (450 XP)
Wader. Mud does not slow it.
Actions
Multiattack. {MULTIATTACK}
Bite. {BITE}
Claw. {CLAW}
"""
ALL = (AD_AND_D, FIRST_EDITION, BASIC_FANTASY, OSE, THIRD, FIFTH)

ACTIONS = {"Multiattack": MULTIATTACK, "Bite": BITE, "Claw": CLAW}
DATABASE = {
    "name": "Reed Stalker",
    "size": "Large",
    "type": "monstrosity",
    "armor_class": [{"type": "natural", "value": 14}, {"type": "spell", "value": 17}],
    "hit_points": 45,
    "hit_dice": "6d10",
    "hit_points_roll": "6d10+12",
    "speed": {"swim": "10 ft.", "walk": "40 ft."},
    "strength": 16,
    "dexterity": 14,
    "constitution": 15,
    "intelligence": 3,
    "wisdom": 12,
    "charisma": 6,
    "proficiencies": [{"value": 4, "proficiency": {"index": "saving-throw-dex"}}],
    "damage_resistances": ["cold", "bludgeoning, piercing, and slashing from nonmagical attacks"],
    "challenge_rating": 2,
    "special_abilities": [{"name": "Wader", "desc": "Mud does not slow it."}],
    "actions": [{"name": name, "desc": text} for name, text in ACTIONS.items()],
}
IMPROVED_INITIATIVE = {
    "Name": "Reed Stalker",
    "Type": "Large monstrosity, unaligned",
    "HP": {"Value": 45, "Notes": "(6d10+12)"},
    "AC": {"Value": 14, "Notes": "(natural armor)"},
    "Speed": ["40 ft."],
    "Abilities": {"Str": 16, "Dex": 14, "Con": 15, "Int": 3, "Wis": 12, "Cha": 6},
    "Saves": [{"Name": "Dex", "Modifier": 4}],
    "DamageResistances": [
        "cold",
        "bludgeoning",
        "piercing",
        "and slashing from nonmagical attacks",
    ],
    "Challenge": "2",
    "Traits": [{"Name": "Wader", "Content": "Mud does not slow it."}],
    "Actions": [{"Name": name, "Content": text} for name, text in ACTIONS.items()],
}
