"""The anatomy ruleset's worked examples, played with typed dice."""

import pytest

from tests.rulesets.anatomy.playing import (
    GRAZED_BELLY,
    GUSHING_BELLY,
    OPENED_FLANK,
    RUINED_ARM,
    UNHURT,
    critical,
    end_round,
    has,
)


@pytest.fixture
def clubbed(fight):
    def clubbed(item):
        played = fight("hp=16/16 armor=plate", "type=bludgeoning weapon_size=L")
        return played.play(critical(6, 95, f"damage=6 item={item}"))

    return clubbed


def test_an_ogres_club_doubles_its_damage_and_strikes_the_torso(clubbed):
    played = clubbed(item=13)
    has(played, hp=4, hp_cap=16, move="1/2", attack_penalty=2)
    assert played.wounds("Feodor") == ["torso struck"]


@pytest.mark.parametrize(("item", "ac"), [(13, 3), (12, 6)])
def test_plate_saves_against_a_crushing_blow_less_the_undoubled_damage(clubbed, item, ac):
    has(clubbed(item), ac=ac)


def test_regained_hit_points_leave_the_penalties(clubbed):
    has(clubbed(item=13).play("heal Feodor 12"), hp=16, move="1/2", attack_penalty=2)


def test_a_cap_takes_hold_after_the_fight_and_stops_healing(fight):
    played = fight("hp=30/30").play(critical(*RUINED_ARM, "damage=5"))
    has(played, hp=20, hp_cap=15)
    has(played.play("bind Feodor by=Mira trained check=1\nend"), hp=15)
    has(played.play("heal Feodor 10"), hp=15)


def test_a_cap_rounds_up(fight):
    has(fight("hp=25/25").play(critical(6, 96)), hp_cap=13)


def test_a_three_point_graze_takes_two_days_of_rest(fight):
    played = fight().play(critical(1, 81, "damage=1 recovery=3")).play("end\nrest 1 day")
    assert played.wounds("Feodor") == ["leg grazed"]
    assert played.play("rest 1 day").wounds("Feodor") == []


def test_a_cure_closes_a_graze_however_low_it_rolls(fight):
    played = fight().play(critical(*GRAZED_BELLY, "damage=4")).play("cure Feodor light amount=1")
    has(played, hp=33, **UNHURT)


def test_a_casting_spent_on_a_bone_gives_no_hit_points(fight):
    played = fight().play(critical(1, 97, "damage=5")).play("cure Feodor serious amount=10")
    has(played, hp=30, hp_cap=40, **UNHURT)


@pytest.mark.parametrize(("die", "loss"), [(1, 4), (6, 24)])
def test_severe_bleeding_takes_whole_tenths_of_the_uncapped_maximum(fight, die, loss):
    played = fight("hp=43/43").play(critical(*GUSHING_BELLY))
    has(end_round(played, f"bleed={die}"), hp=41 - loss)


def test_below_zero_all_bleeding_together_costs_one_a_round(fight):
    played = fight().play(critical(*GUSHING_BELLY)).play(critical(*OPENED_FLANK))
    has(played.play("damage Feodor 38"), hp=-2, status="dying")
    has(end_round(played), hp=-3)


@pytest.mark.parametrize("dice", ["confirm=2", "confirm=19 save=14"])
def test_a_critical_unconfirmed_or_saved_against_deals_maximum_damage(fight, dice):
    played = fight(ogre="dmg=1d8+2").play(f"attack Ogre Feodor hit=20 {dice} location=5 effect=96")
    has(played, hp=30, **UNHURT)
