import pytest

from critterm.errors import Refusal
from critterm.importers.statblock import (
    looks_like_stat_block,
    parse_stat_blocks,
    read_stat_blocks,
    understood,
)
from tests.importers import blocks


def only(text, base="2e"):
    (creature,) = parse_stat_blocks(text, base)
    return creature


def attacks(creature):
    return [(it.name, it.dmg) for it in creature.sheet.attacks]


def test_a_2e_line_gives_count_figures_and_routine():
    ghoul = only(blocks.AD_AND_D)
    sheet = ghoul.sheet
    assert (ghoul.name, ghoul.count) == ("Bog ghoul", 3)
    assert (sheet.ac, sheet.hp, sheet.hd, sheet.thac0, sheet.move) == (6, "11", "2", 19, 9)
    assert attacks(ghoul) == [("claw", "1d3"), ("bite", "1d6")]
    assert sheet.routine == ("claw", "claw", "bite")


def test_a_1e_line_lists_hit_points_and_says_what_it_assumed():
    rat = only(blocks.FIRST_EDITION)
    assert (rat.hp_each, rat.sheet.hd, rat.sheet.body) == ((4, 3, 1), "1/2", "animal")
    assert "THAC0 from hit dice" in understood(rat)[-1]


def test_a_wrapped_ose_block_reads_saves_and_converts_morale_and_movement():
    mudling = only(blocks.OSE)
    sheet = mudling.sheet
    assert (mudling.name, mudling.count_dice) == ("Mudling", "1d6+1")
    assert (sheet.ac, sheet.hd, sheet.hp, sheet.xp) == (6, "1-1", "3", 5)
    assert (sheet.save, sheet.spell, sheet.morale, sheet.move) == (14, 18, 11, 6)
    assert sheet.routine == ("claw", "claw", "bite")
    assert sheet.notes == ("Slippery: hard to hold.",)


@pytest.mark.parametrize(
    ("text", "base", "ac"),
    [
        (blocks.BASIC_FANTASY, "2e", 7),
        (blocks.BASIC_FANTASY, "5e", 13),
        (blocks.OSE, "3.5", 13),
        (blocks.AD_AND_D, "5e", 14),
        (blocks.FIFTH, "2e", 6),
        (blocks.THIRD, "5e", 16),
        ("Lump: AC 9, hp 22", "5e", 9),
        ("Lump: AC 9, hp 22", "2e", 9),
        ("Wyrm: AC –2; HD 9", "2e", -2),
    ],
)
def test_armor_class_comes_in_the_direction_of_the_fight(text, base, ac):
    assert only(text, base).sheet.ac == ac


def test_conversion_turns_attack_bonuses_into_thac0_and_back():
    stalker = only(blocks.FIFTH, "2e").sheet
    assert (stalker.thac0, stalker.init_mod, stalker.dex_save) == (15, 0, None)
    assert [it.to_hit for it in stalker.attacks] == [(), (-1,)]
    assert only(blocks.AD_AND_D, "3.5").sheet.bonus == (1,)
    with pytest.raises(Refusal, match="cannot be converted"):
        only(blocks.AD_AND_D, "homebrew")


@pytest.mark.parametrize(
    ("fields", "hd", "hp", "each"),
    [
        ("HD 6+1**", "6+1", None, ()),
        ("HD 1d4 HP", "1/2", "1d4", ()),
        ("HD 1; hp 2x5, 3", "1", None, (5, 5, 3)),
        ("HD 1; hp 2×5", "1", "5", (5, 5)),
        ("HD 4-7", "4", None, ()),
        ("hp 2-8", None, "2d4", ()),
    ],
)
def test_hit_dice_and_hit_points_are_read_in_their_many_spellings(fields, hd, hp, each):
    creature = only(f"Thing: AC 5; {fields}; Dmg 2-8")
    assert (creature.sheet.hd, creature.sheet.hp, creature.hp_each) == (hd, hp, each)


def test_two_rolls_for_one_attack_are_damage_by_size():
    knight = only("Sir Hob: AC 2; hp 41; THAC0 16; #AT 3/2; Dmg 1d8/1d12 (long sword); Dex 12")
    (sword,) = knight.sheet.attacks
    assert (sword.name, sword.dmg_large, sword.rate) == ("long sword", "1d12", "3/2")


def test_stat_lines_are_found_inside_a_modules_prose():
    text = "A damp cave. 6 imps (AC 7, HD 1, D 1-4) wait with two wolves (AC 7, HD 2+2, hp 12, 9)."
    assert [(it.name, it.count) for it in parse_stat_blocks(text, "2e")] == [
        ("Imp", 6),
        ("Wolf", 2),
    ]


def test_a_3_5_block_gives_iteratives_criticals_and_saves():
    sheet = only(blocks.THIRD, "3.5").sheet
    sword, horn, bow = sheet.attacks
    assert (sheet.hp, sheet.ac, sheet.init_mod, sheet.armor) == ("29", 16, -1, "hide")
    assert (sheet.fort, sheet.will, sheet.strength, sheet.constitution) == (6, -1, 21, None)
    assert (sword.to_hit, sword.dmg, sword.threat, sword.extra) == ((9, 4), "2d6+9", 19, "1d6")
    assert (horn.type, bow.name, bow.multiplier, bow.ranged) == ("piercing", "longbow", 3, True)
    assert sheet.routine == ("greatsword", "horn", "horn")
    assert (sheet.immune, sheet.vulnerable) == (("cold",), ("fire",))


def test_a_3_5_table_can_hold_creatures_side_by_side():
    rows = [
        ("", "Creeper", "Elder Creeper, 2nd-Level Rogue"),
        ("", "Small Plant", "Huge Plant"),
        ("Hit Dice:", "2d8 (9 hp)", "6d8+6 (33 hp)"),
        ("Armor Class:", "12, touch 12", "17, touch 8"),
    ]
    html = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    found = parse_stat_blocks(f"## Creepers\n\n<table>{html}</table>", "3.5")
    assert [(it.name, it.sheet.hp, it.sheet.ac, it.sheet.size) for it in found] == [
        ("Creeper", "9", 12, "S"),
        ("Elder Creeper, 2nd-Level Rogue", "33", 17, "H"),
    ]


def test_a_3_5_paragraph_is_not_mistaken_for_an_old_stat_line():
    line = "Thugs (2): CR 1; HD 1d8+2; hp 6; AC 9, touch 9; Atk +2 melee (1d8); SV Fort +4, Ref +1"
    thug = only(line, "3.5")
    assert (thug.count, thug.sheet.ac, thug.sheet.hp, thug.sheet.fort) == (2, 9, "6", 4)


def test_a_5e_block_gives_multiattack_riders_and_only_plain_resistances():
    stalker = only(blocks.FIFTH, "5e")
    sheet = stalker.sheet
    assert (sheet.hp, sheet.ac, sheet.init_mod, sheet.xp, sheet.body) == (
        "45",
        14,
        2,
        450,
        "monster",
    )
    assert (sheet.dex_save, sheet.int_save, sheet.resist) == (4, -4, ("cold",))
    assert attacks(stalker) == [("bite", "1d8+3+1d6"), ("claw", "1d4+3")]
    assert sheet.routine == ("bite", "claw", "claw")
    assert "Wader: Mud does not slow it." in sheet.notes


@pytest.mark.parametrize(
    "changed",
    [
        blocks.FIFTH.replace("\n", " "),
        blocks.FIFTH.replace("\n", "\r\n\r\n"),
        blocks.FIFTH.replace(" Hit: ", "\nHit: "),
        blocks.FIFTH.replace("Armor Class ", "> - **Armor Class:** ").replace(
            "Bite.", "***Bite.***"
        ),
        blocks.FIFTH.replace("Hit Points ", "Hit Points\n"),
    ],
)
def test_a_5e_block_reads_the_same_however_it_was_pasted(changed):
    assert only(changed, "5e") == only(blocks.FIFTH, "5e")


def test_one_text_can_mix_every_layout():
    text = "\n".join([blocks.FIFTH, blocks.AD_AND_D, "", blocks.THIRD, blocks.BASIC_FANTASY])
    found = read_stat_blocks(text).creatures
    assert [(it.name, it.base) for it in found] == [
        ("Reed Stalker", "5e"),
        ("Bog ghoul", "2e"),
        ("Fen Brute", "3.5"),
        ("Footpad", "2e"),
    ]


def test_a_block_that_cannot_be_read_is_named_beside_those_that_can():
    (ghoul,) = parse_stat_blocks(f"Shade: AC 5; MV 12; Dmg 1-4\n{blocks.AD_AND_D}", "2e")
    assert ghoul.assumed[-1] == "left out Shade: it has neither hit dice nor hit points"


def test_a_name_that_has_to_change_is_reported():
    creature = only('Ulf "Red" [boss]: AC 5; HD 3')
    assert creature.name == "Ulf 'Red' (boss)"
    assert creature.assumed[0].startswith("renamed from")


def test_commands_are_not_stat_blocks():
    assert all(map(looks_like_stat_block, blocks.ALL))
    assert not looks_like_stat_block("add Ogre hp=19 ac=5 hd=4")
    assert not looks_like_stat_block("attack Ogre Mira hit=ac4\nnext")


def test_a_stat_line_given_to_add_joins_the_fight(play):
    here = play(f"add {blocks.FIRST_EDITION}")
    assert {name: it.hp for name, it in here.items()} == {
        "Mire rat 1": 4,
        "Mire rat 2": 3,
        "Mire rat 3": 1,
    }
