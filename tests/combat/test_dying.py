"""Each base game's rules for 0 hit points and below."""

import pytest


def down(given, rules, damage):
    return given(
        f"rules {rules}\ninitiative keep\nadd Ash pc hp=10 con_save=0 init=5\n"
        f"add Cole pc hp=10 wis=10 healing=0 init=5\nstart\nnext\ndamage Ash {damage}"
    )


def standing(fight):
    return fight["Ash"]["hp"], fight["Ash"]["status"]


def test_monsters_die_at_zero_unless_the_dm_turns_that_off(given):
    assert given("add Rat hp=3\ndamage Rat 3")["Rat"]["status"] == "dead"
    assert given("monsters linger\nadd Rat hp=3\ndamage Rat 3")["Rat"]["status"] == "dying"


def test_2e_loses_one_a_round_until_tended_or_dead_at_minus_ten(given):
    assert standing(down(given, "2e", 10).play("next")) == (-1, "dying")
    assert standing(down(given, "2e", 12).play("bind Ash\nwait 1 day")) == (-2, "stable")
    assert standing(down(given, "2e", 12).play("wait 1 day")) == (-10, "dead")
    assert standing(down(given, "2e", 12).play("heal Ash 3")) == (1, "up")


@pytest.mark.parametrize(
    ("damage", "script", "then"),
    [
        (10, "next", (0, "disabled")),
        (10, "attack Ash Cole hit=no", (-1, "dying")),
        (12, "next chance=11", (-3, "dying")),
        (12, "next chance=10", (-2, "stable")),
        (12, "bind Ash check=14", (-2, "dying")),
        (12, "bind Ash check=15", (-2, "stable")),
        (20, "", (-10, "dead")),
    ],
)
def test_third_edition(given, damage, script, then):
    assert standing(down(given, "3.5", damage).play(script)) == then


def test_nonlethal_damage_knocks_out_and_heals(given):
    fight = given("rules 3.5\nadd Rat hp=10\ndamage Rat 11 nonlethal\nattack Rat Rat hit=no")
    assert (fight["Rat"]["hp"], "knocked out" in fight.said) == (10, True)
    assert fight.play("heal Rat 4").combatant("Rat").nonlethal == 7


@pytest.mark.parametrize(
    ("damage", "script", "then"),
    [
        (19, "", (0, "dying")),
        (20, "", (0, "dead")),
        (12, "next save=20", (1, "up")),
        (12, "wait 1 minute save=10,9,10,9,10", (0, "stable")),
        (12, "wait 1 minute save=1,9", (0, "dead")),
        (12, "damage Ash 1\ndamage Ash 1", (0, "dying")),
        (12, "damage Ash 1\nattack Cole Ash hit=yes damage=1!", (0, "dead")),
        (12, "heal Ash 4", (4, "up")),
        (4, "end\nrest long", (10, "up")),
        (4, "end\nrest 1 hour", (6, "up")),
    ],
)
def test_fifth_edition(given, damage, script, then):
    assert standing(down(given, "5e", damage).play(script)) == then


def test_concentration_is_checked_against_half_the_damage(given):
    fight = given("rules 5e\nadd Ash pc hp=90 con_save=2\ncondition Ash concentrating")
    assert fight.play("damage Ash 4 save=8")["Ash"]["conditions"] == ["concentrating"]
    assert fight.play("damage Ash 30 save=12")["Ash"]["conditions"] == []


def test_lair_and_legendary_reminders(given):
    fight = given("rules 5e\nadd Wyrm hp=200 lair legendary=3\nstart")
    assert "lair" in fight.said
    assert "3 legendary" in fight.said


def test_the_dead_are_raised_with_their_wounds_but_not_their_bleeding(given):
    fight = given('add Ash pc hp=10\nwound Ash leg broken\neffect Ash {bleed="major"}\nkill Ash')
    assert standing(fight.play("raise Ash")) == (1, "up")
    assert (fight.wounds("Ash"), fight["Ash"]["bleeding"]) == (["leg broken"], None)
