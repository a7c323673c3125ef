"""The anatomy ruleset's criticals: where they land and what they do."""

import pytest

from tests.rulesets.anatomy.playing import (
    OPENED_FLANK,
    UNHURT,
    critical,
    end_round,
    has,
)


@pytest.mark.parametrize(("effect", "damage"), [(1, 6), (60, 6), (61, 9), (80, 9), (81, 6)])
def test_dice_and_bonuses_are_multiplied_together(fight, effect, damage):
    has(fight(ogre="dmg=1d8+2").play(critical(5, effect)), hp=40 - damage)


HUMANOID = "right leg,right leg,left leg,left leg,abdomen,torso,torso,left arm,right arm,head"
BEAST = "right {0},left {0},right leg,left leg,tail,abdomen,abdomen,torso,torso,head"


@pytest.mark.parametrize("edge", ["slashing", "bludgeoning", "piercing"])
@pytest.mark.parametrize(
    ("body", "places"),
    [
        ("humanoid", HUMANOID),
        ("animal", BEAST.format("foreleg")),
        ("monster", BEAST.format("foreleg")),
        ("animal traits=winged", BEAST.format("wing")),
        ("monster traits=winged", BEAST.format("wing")),
    ],
)
def test_the_location_die_follows_the_body(fight, edge, body, places):
    played, found = fight(f"body={body}", f"type={edge}"), []
    for location in range(1, 11):
        (wound,) = played.play(critical(location, 98)).combatant("Feodor").wounds
        found.append(" ".join(filter(None, [wound.injury.side, wound.injury.region])))
        played.play("undo")
    assert found == places.split(",")


def test_a_hit_to_a_tail_that_is_not_there_is_rolled_again(fight):
    played = fight("body=animal traits=tailless").play(critical("5,6", 81))
    assert played.wounds("Feodor") == ["abdomen grazed"]


@pytest.mark.parametrize(("size", "item", "ac"), [("M", 8, 3), ("M", 7, 6), ("L", 8, 6)])
def test_only_a_weapon_larger_than_its_victim_crushes(fight, size, item, ac):
    played = fight("armor=plate", f"weapon_size={size}")
    has(played.play(critical(6, 94, f"damage=6 item={item}")), ac=ac)


def test_ruined_armor_leaves_the_place_bare_until_it_is_repaired(fight):
    played = fight("armor=plate").play(critical(1, 96, "damage=1 item=1"))
    has(played, ac=4, **UNHURT)
    assert played.play(critical(1, 96)).wounds("Feodor") == ["leg injured"]
    has(played.play("repair Feodor"), ac=3)


def test_a_helm_counts_for_the_blow_that_knocks_it_off(fight):
    played = fight("helm").play(critical(10, 86))
    has(played, attack_penalty=0, bleeding=None, conditions=["stunned"])
    has(played.play(critical(10, 86)), attack_penalty=2, bleeding="minor")


@pytest.mark.parametrize(
    ("traits", "location", "penalty", "ac"),
    [("", 9, 2, 3), ("", 8, 0, 4), ("traits=left-handed", 8, 2, 3)],
)
def test_the_weapon_arm_and_the_shield_arm_suffer_differently(fight, traits, location, penalty, ac):
    has(fight(f"shield {traits}").play(critical(location, 91)), attack_penalty=penalty, ac=ac)


@pytest.mark.parametrize(("save", "conditions"), [(13, ["prone"]), (14, [])])
def test_a_knockdown_has_a_save_of_its_own(fight, save, conditions):
    played = fight().play(f"crit Ogre Feodor save=2,{save} location=1 effect=81")
    has(played, conditions=conditions)


@pytest.mark.parametrize(("traits", "move"), [("", "1"), ("traits=tail-mover", "1/3")])
def test_a_hurt_tail_slows_only_what_moves_by_it(fight, traits, move):
    has(fight(f"body=animal {traits}").play(critical(5, 91)), move=move, hp_cap=30)


@pytest.mark.parametrize("effect", [97, 98, 99, 100])
def test_a_broken_or_ruined_wing_leaves_the_fall_to_the_dm(fight, effect):
    assert "fall damage" in fight("body=monster traits=winged").play(critical(1, effect)).said
    assert "fall damage" not in fight("body=monster").play(critical(1, effect)).said


def test_penalties_add_and_the_lowest_move_and_cap_win(fight):
    played = fight().play(critical(1, 91)).play(critical(*OPENED_FLANK)).play(critical(6, 96))
    has(played, attack_penalty=6, move="1/2", hp_cap=20)


def test_a_stun_lasts_the_rest_of_the_round_and_its_own_length(fight):
    played = end_round(fight().play(critical(5, 86)))
    has(played, conditions=["stunned"])
    has(end_round(played), conditions=[])


def test_being_brought_to_zero_is_never_a_gain(fight):
    has(fight().play(critical(5, 99)), hp=0, status="dying")
    has(fight("hp=4/40").play(critical(5, 99, "damage=4")), hp=-4)
