"""The anatomy ruleset's bleeding, and what stops it."""

import pytest

from tests.rulesets.anatomy.playing import (
    GRAZED_BELLY,
    GUSHING_BELLY,
    LOST_LEG,
    OPENED_FLANK,
    critical,
    end_round,
    has,
)


def test_minor_bleeding_comes_once_a_turn_until_a_save_stops_it(fight):
    played = fight().play(critical(*GRAZED_BELLY)).play("end")
    has(played.play("wait 49 rounds"), hp=38)
    has(played.play("wait 1 round bleed=2 save=13"), hp=36, bleeding="minor")
    has(played.play("wait 1 turn bleed=1 save=14"), hp=35, bleeding=None)


def test_major_bleeding_starts_in_the_round_of_the_hit_and_bleeds_tick_apart(fight):
    played = fight().play(critical(*OPENED_FLANK))
    has(end_round(played, "bleed=2"), hp=36)
    has(end_round(played.play(critical(*OPENED_FLANK)), "bleed=2,1"), hp=31)


def test_a_loss_that_starts_above_zero_is_taken_in_full(fight):
    has(end_round(fight("hp=5/40").play(critical(*GUSHING_BELLY)), "bleed=2"), hp=-5)


def test_the_untended_die_at_minus_ten(fight):
    played = fight().play(critical(5, 99)).play("end\nwait 9 rounds")
    has(played, hp=-9, status="dying")
    has(played.play("wait 1 round"), hp=-10, status="dead")


@pytest.mark.parametrize(
    ("row", "cure", "left"),
    [
        (GRAZED_BELLY, "1d2", None),
        (OPENED_FLANK, "1d4", "major"),
        (OPENED_FLANK, "1d4+1", None),
        (OPENED_FLANK, "light", None),
        (GUSHING_BELLY, "1d4", "severe"),
        (GUSHING_BELLY, "light", "major"),
        (GUSHING_BELLY, "1d10", "minor"),
        (GUSHING_BELLY, "serious", "minor"),
        (GUSHING_BELLY, "critical", None),
        (GUSHING_BELLY, "heal", None),
    ],
)
def test_a_cure_slows_bleeding_by_its_potency(fight, row, cure, left):
    has(fight().play(critical(*row)).play(f"cure Feodor {cure}"), bleeding=left)


def test_plain_hit_points_do_not_stop_bleeding(fight):
    has(fight().play(critical(*GRAZED_BELLY)).play("heal Feodor 10"), hp=40, bleeding="minor")


@pytest.mark.parametrize(
    ("row", "aid", "left"),
    [
        (OPENED_FLANK, "trained check=12", None),
        (OPENED_FLANK, "trained check=13", "major"),
        (OPENED_FLANK, "check=12", "minor"),
        (OPENED_FLANK, "check=13", "major"),
        (GUSHING_BELLY, "trained check=8", "major"),
        (GUSHING_BELLY, "trained check=9", "severe"),
        (GUSHING_BELLY, "check=1", "severe"),
        (LOST_LEG, "check=8", "major"),
        (LOST_LEG, "check=9", "severe"),
    ],
)
def test_binding_depends_on_the_tier_the_place_and_the_helper(fight, row, aid, left):
    has(fight().play(critical(*row)).play(f"bind Feodor by=Mira {aid}"), bleeding=left)


@pytest.mark.parametrize("check", [1, 20])
def test_binding_takes_the_helpers_round_whether_it_works_or_not(fight, check):
    played = fight().play(critical(*OPENED_FLANK)).play(f"bind Feodor by=Mira check={check}")
    has(played, "Mira", conditions=["binding"])
    has(end_round(played), "Mira", conditions=[])


def test_a_bandage_needs_no_check_but_takes_its_rounds(fight):
    played = fight().play(critical(*GRAZED_BELLY)).play("bind Feodor by=Mira duration=2")
    has(end_round(end_round(played)), bleeding="minor")
    has(played, "Mira", conditions=["binding"])
    has(end_round(played), bleeding=None)
    has(played, "Mira", conditions=[])


def test_a_bandage_is_not_finished_by_a_helper_who_dies(fight):
    played = fight().play(critical(*GRAZED_BELLY)).play("bind Feodor by=Mira duration=2\nkill Mira")
    has(end_round(end_round(end_round(played))), bleeding="minor")


def test_after_the_fight_a_bandage_goes_on_at_once(fight):
    played = fight().play(critical(*GRAZED_BELLY)).play("end\nbind Feodor by=Mira")
    has(played, bleeding=None)
    assert played.wounds("Feodor") == ["abdomen grazed"]


def test_binding_steadies_the_dying(fight):
    played = fight().play("damage Feodor 42\nbind Feodor by=Mira")
    has(end_round(played), hp=-2, status="stable")


def test_the_dying_are_not_stable_while_they_still_bleed_each_round(fight):
    played = fight().play(critical(5, 99)).play("bind Feodor by=Mira trained check=20")
    has(played, bleeding="severe", status="dying")


def test_a_casting_spent_on_a_bone_still_stops_the_dying(fight):
    played = fight().play(critical(10, 96)).play("cure Feodor serious")
    has(end_round(played), hp=0, status="stable", bleeding=None, wounds=[])
