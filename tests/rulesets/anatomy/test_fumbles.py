"""The anatomy ruleset's fumbles."""

import pytest

from critterm.errors import Refusal
from tests.rulesets.anatomy.playing import (
    UNHURT,
    effects,
    end_round,
    fumble,
    has,
)


def test_a_natural_one_ends_a_routine(fight):
    played = fight(ogre="dmg=1d3/1d3/1d6").play("attack Ogre Feodor hit=1,19,19 confirm=19")
    has(played, hp=40)


def test_a_natural_one_costs_the_round_even_when_it_is_no_fumble(fight):
    played = fight().play("attack Feodor Ogre hit=1 confirm=19 effect=34")
    has(played, can_attack=False, conditions=[])
    has(played, "Ogre", hp=60)
    has(end_round(played), can_attack=True)


@pytest.mark.parametrize(("effect", "needed"), [(1, 12), (20, 10), (21, 8), (32, 9), (33, 7)])
def test_a_slip_is_a_dexterity_check_at_the_rows_penalty(fight, effect, needed):
    played = fight()
    has(played.play(fumble(effect, f"check={needed}")), conditions=[])
    played.play("undo").play(fumble(effect, f"check={needed + 1}"))
    has(played, conditions=["prone", "stunned"])


def test_the_fallen_stay_down_until_they_stand(fight):
    played = end_round(end_round(fight().play(fumble(34, "duration=1"))))
    has(played, conditions=["prone"])
    has(played.play("stand Feodor"), conditions=[])


def test_a_dropped_weapon_lies_where_it_fell_until_picked_up(fight):
    played = end_round(fight().play(fumble(66, "direction=3 distance=7")))
    assert effects(played) == ["weapon dropped 7 ft east"]
    assert effects(played.play("pickup Feodor")) == []


@pytest.mark.parametrize(("magic", "item", "broken"), [(0, 7, False), (0, 6, True), (2, 5, False)])
def test_a_weapon_saves_against_breaking_with_its_plus(fight, magic, item, broken):
    played = fight(f"magic={magic}").play(fumble(70, f"item={item}"))
    assert ("weapon ruined" in effects(played)) == broken


def test_a_broken_weapon_outlasts_the_fight_and_needs_repair(fight):
    played = fight().play(fumble(70, "item=1")).play("end\nrest 1 week")
    with pytest.raises(Refusal, match="dropped nothing"):
        played.play("pickup Feodor")
    assert effects(played) == ["weapon ruined"]
    assert effects(played.play("repair Feodor")) == []


def test_freeing_a_snagged_shield_costs_a_rounds_attacks(fight):
    played = end_round(fight("shield").play(fumble(60)))
    has(played, ac=4, attack_penalty=2, can_attack=True)
    has(played.play("free Feodor"), ac=3, attack_penalty=0, can_attack=False)
    has(end_round(played), **UNHURT)


def test_a_snagged_shield_can_be_let_go(fight):
    played = fight("shield").play(fumble(60, "snag=drop"))
    has(played, ac=4, attack_penalty=0)
    has(played.play("pickup Feodor"), ac=3)


def test_locked_shields_stop_both_parties_for_the_next_round(fight):
    played = end_round(fight("shield").play(fumble(62)))
    assert not played["Feodor"]["can_attack"] and not played["Ogre"]["can_attack"]
    assert end_round(played)["Feodor"]["can_attack"] and played["Ogre"]["can_attack"]


def test_each_try_at_fixing_a_helm_costs_an_attack(fight):
    played = end_round(fight("helm").play(fumble(94)))
    has(played.play("fix Feodor check=13"), attack_penalty=4, can_attack=False)
    has(end_round(played).play("fix Feodor check=12"), attack_penalty=0, can_attack=False)
    has(end_round(played), **UNHURT)


def test_a_helm_over_the_eyes_bans_attacks_in_place_of_the_penalty(fight):
    played = end_round(fight("helm").play(fumble(96)))
    has(played, attack_penalty=0, can_attack=False)
    has(end_round(played.play("fix Feodor check=1")), **UNHURT)


@pytest.mark.parametrize("effect", [60, 62, 94, 96, 81, 89])
def test_a_fumble_that_needs_missing_gear_or_a_friend_is_rolled_again(fight, effect):
    played = fight().play("remove Mira").play(fumble(f"{effect},34"))
    has(played, conditions=["prone", "stunned"])


@pytest.mark.parametrize(
    ("own", "friends", "damage"), [(75, 81, 3), (77, 83, 7), (79, 85, 10), (80, 86, 14)]
)
def test_a_stray_blow_lands_on_the_fumbler_or_a_friend(fight, own, friends, damage):
    played = fight().play(fumble(own, "damage=5")).play(fumble(friends, "damage=5"))
    assert [played[name]["hp"] for name in played.order] == [60, 40 - damage, 30 - damage]


@pytest.mark.parametrize(("save", "hp", "wounds"), [(14, 20, []), (13, 24, ["abdomen grazed"])])
def test_a_critical_on_a_friend_needs_no_confirming_but_allows_the_save(fight, save, hp, wounds):
    played = fight().play(fumble("89,81", f"save={save} location=5 damage=1"))
    assert (played["Mira"]["hp"], played.wounds("Mira")) == (hp, wounds)
    has(played, hp=40, wounds=[])


@pytest.mark.parametrize(
    ("effect", "move", "ac", "cap", "days", "too_weak", "enough"),
    [
        (91, "1/2", 5, 40, 2, "1d4", "light"),
        (92, "1/3", 7, 40, 14, "light", "serious"),
        (93, "1/4", 9, 30, 60, "light", "serious"),
    ],
)
def test_a_hurt_ankle_mends_by_time_or_magic(fight, effect, move, ac, cap, days, too_weak, enough):
    played = fight().play(fumble(effect, "duration=2"))
    played.play(f"cure Feodor {too_weak}\nend\nwait {days - 1} days")
    has(played, move=move, ac=ac, hp_cap=cap)
    has(played.play("wait 2 days"), ac=3, hp_cap=40, **UNHURT)
    has(played.play(f"undo\ncure Feodor {enough}"), ac=3, hp_cap=40, **UNHURT)


def test_a_distracted_fighter_gives_the_foe_one_easier_attack(fight):
    played = fight().play(fumble(98)).play("attack Ogre Feodor hit=9 damage=1")
    has(played, hp=39)
    has(played.play("attack Ogre Feodor hit=9 damage=1"), hp=39)


def test_rolling_twice_ignores_further_rolls_of_99_and_00(fight):
    played = fight().play(fumble("99,99,34,00,55"))
    has(played, conditions=["prone", "stunned"])
    assert "weapon dropped" in effects(played)


def test_rolling_three_times_applies_a_repeated_result_each_time(fight):
    has(fight().play(fumble("00,77,77,77", "damage=1,2,3")), hp=28)


def test_a_weapon_already_dropped_cannot_break_in_the_same_fumble(fight):
    played = fight().play(fumble("99,55,70,34", "item=1"))
    assert "weapon dropped" in effects(played)
    assert "weapon ruined" not in effects(played)
