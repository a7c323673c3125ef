"""The weapons ruleset, played with typed dice."""

import pytest

# A damage die of 5 makes an ordinary hit of 7.
FIGHT = """
rules weapons
add Knight pc hp=50 ac=4 thac0=15 dex=12 int=12 bend_bars=10 dmg=1d8+2
add Squire pc hp=50 ac=8
add Troll hp=50 ac=4
"""
ROUND = "next\n" * 3
WEAPONS = {
    "slashing": "type=slashing",
    "piercing": "type=piercing",
    "bludgeoning": "type=bludgeoning",
    "missile": "type=piercing ranged",
}


@pytest.fixture
def wielding(given):
    return lambda weapon: given(f"{FIGHT}set Knight {WEAPONS[weapon]}\nstart")


@pytest.mark.parametrize("weapon", WEAPONS)
@pytest.mark.parametrize(("natural", "kind"), [(20, "hit"), (1, "fumble")])
def test_each_weapon_has_its_own_hit_and_fumble_table(wielding, weapon, natural, kind):
    fight = wielding(weapon).play(f"attack Knight Troll hit={natural} effect=1")
    assert [it.table for it in fight.events("row")] == [f"{weapon}-{kind}"]


@pytest.mark.parametrize(
    ("weapon", "effect", "damage"),
    [("slashing", 99, 12), ("piercing", "00", 17), ("bludgeoning", 99, 12), ("missile", 99, 10)],
)
def test_the_top_rows_multiply_the_die_or_give_a_missile_its_most(wielding, weapon, effect, damage):
    fight = wielding(weapon).play(f"attack Knight Troll hit=20 effect={effect} damage=5")
    assert fight["Troll"]["hp"] == 50 - damage


def test_a_hurt_arm_lasts_through_the_next_round(wielding):
    fight = wielding("slashing").play("attack Knight Troll hit=20 effect=1 damage=5")
    assert [fight.play(ROUND)["Troll"]["attack_penalty"] for _ in range(2)] == [1, 0]


def test_a_deep_cut_bleeds_a_point_in_each_of_its_rounds(wielding):
    fight = wielding("slashing").play("attack Knight Troll hit=20 effect=91 damage=5 duration=2")
    assert [fight.play(ROUND)["Troll"]["hp"] for _ in range(3)] == [42, 41, 41]


def test_a_stab_to_the_body_bleeds_once(wielding):
    fight = wielding("piercing").play("attack Knight Troll hit=20 effect=61 damage=5")
    assert fight.play("wait 5 rounds bleed=3,3")["Troll"]["hp"] == 40


@pytest.mark.parametrize(("victim", "ac"), [("armor=chain", 5), ("body=animal", 5), ("helm", 4)])
def test_worn_or_natural_armor_is_torn_until_the_fight_ends(wielding, victim, ac):
    fight = wielding("slashing").play(f"set Troll {victim}\nattack Knight Troll hit=20 effect=81")
    assert fight["Troll"]["ac"] == ac
    assert fight.play("end keep=Troll")["Troll"]["ac"] == 4


def test_an_opening_gives_a_second_attack(wielding):
    fight = wielding("slashing").play("attack Knight Troll hit=20,15 effect=96 damage=5,5")
    assert fight["Troll"]["hp"] == 36


@pytest.mark.parametrize(("effect", "victim"), [(81, "Squire"), (96, "Knight")])
def test_a_critical_on_a_friend_or_oneself_rolls_the_hit_table(wielding, effect, victim):
    fight = wielding("slashing").play(f"attack Knight Troll hit=1 effect={effect},71 damage=5")
    assert (fight[victim]["hp"], fight[victim]["conditions"]) == (43, ["stunned"])
    assert fight["Troll"]["hp"] == 50


def test_a_critical_on_a_friend_gives_no_second_attack(wielding):
    fight = wielding("slashing").play("attack Knight Troll hit=1,15 effect=81,96 damage=5,5")
    assert (fight["Squire"]["hp"], fight["Troll"]["hp"]) == (43, 50)


def test_with_no_friend_near_the_fumble_is_a_plain_miss(wielding):
    fight = wielding("slashing").play("remove Squire\nattack Knight Troll hit=1 effect=81")
    assert (fight["Knight"]["hp"], fight["Troll"]["hp"]) == (50, 50)


@pytest.mark.parametrize(("chance", "after"), [(50, ("up", 9)), (51, ("dead", 12))])
def test_the_worst_blunt_fumble_addles_or_kills_at_even_odds(wielding, chance, after):
    fight = wielding("bludgeoning")
    fight.play(f"attack Knight Troll hit=1 effect=00 chance={chance} amount=3")
    assert (fight["Knight"]["status"], fight["Knight"]["scores"]["int"]) == after


@pytest.mark.parametrize(("item", "broken"), [(12, False), (11, True)])
def test_plain_metal_needs_12_not_to_break_on_a_friend(wielding, item, broken):
    fight = wielding("slashing").play(f"attack Knight Troll hit=1 effect=99,1 item={item}")
    assert fight.effects("Knight") == ["Weapon ruined"] * broken


def test_a_stuck_weapon_comes_free_on_a_bend_bars_roll(wielding):
    fight = wielding("piercing").play("attack Knight Troll hit=1 effect=31 item=20")
    assert fight.play("free Knight chance=11").effects("Knight") == ["Weapon stuck"]
    assert fight.play("free Knight chance=10").effects("Knight") == []


@pytest.mark.parametrize(("missile", "stuck"), [("shot", False), ("thrown", True)])
def test_a_launcher_does_not_stick_with_its_missile(wielding, missile, stuck):
    fight = wielding("missile")
    fight.play(f"attack Knight Troll hit=1 effect=31 item=20 missile={missile}")
    assert ("Weapon stuck" in fight.effects("Knight")) == stuck
