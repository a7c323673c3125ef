"""The anatomy ruleset's grades of wound, hit point caps and convalescence."""

import pytest

from critterm.errors import Refusal
from tests.rulesets.anatomy.playing import (
    GUSHING_BELLY,
    LOST_LEG,
    RUINED_ARM,
    UNHURT,
    critical,
    has,
)


@pytest.mark.parametrize(
    ("grade", "too_weak", "enough"),
    [
        ("grazed", "1d3", "1d4"),
        ("struck", "1d4", "1d4+1"),
        ("injured", "1d8+1", "1d10"),
        ("broken", "1d8+1", "1d10"),
        ("destroyed", "1d10+9", "1d20"),
        ("severed", "heal", "regenerate"),
    ],
)
def test_each_grade_needs_its_own_potency(fight, grade, too_weak, enough):
    played = fight().play(f"wound Feodor left arm {grade}\ncure Feodor {too_weak}")
    assert played.wounds("Feodor") == [f"arm {grade}"]
    assert f"arm {grade}" not in played.play(f"cure Feodor {enough}").wounds("Feodor")


@pytest.mark.parametrize(
    ("grade", "points", "days"), [("struck", 12, 6), ("injured", 35, 18), ("broken", 120, 60)]
)
def test_rest_closes_wounds_at_two_points_a_day(fight, grade, points, days):
    played = fight().play(f"end\nwound Feodor left arm {grade} recovery={points}")
    assert played.play(f"wait 99 days\nrest {days - 1} days").wounds("Feodor") == [f"arm {grade}"]
    assert played.play("rest 1 day").wounds("Feodor") == []


def test_hit_points_and_each_wound_mend_side_by_side(fight):
    played = fight().play("""
        end
        damage Feodor 10
        wound Feodor left arm struck recovery=4
        wound Feodor left leg struck recovery=4
        rest 2 days bed
    """)
    has(played, hp=34, wounds=[])


@pytest.mark.parametrize("grade", ["destroyed", "severed"])
def test_rest_never_restores_a_ruined_limb(fight, grade):
    played = fight().play(f"wound Feodor left arm {grade}\nend\nrest 24 months")
    has(played, hp=20, conditions=[])
    assert played.wounds("Feodor") == [f"arm {grade}"]


@pytest.mark.parametrize(
    ("percent", "wounds"),
    [
        (100, "head grazed,torso struck"),
        (75, "arm injured,hip injured,shoulder injured,arm broken,foot broken,hand severed"),
        (50, "torso injured,eye injured,ribs broken,knee broken,hip destroyed,leg severed"),
        (25, "skull broken,spine broken,abdomen destroyed,face destroyed"),
    ],
)
def test_the_cap_depends_on_the_grade_and_the_part(fight, percent, wounds):
    played = fight("hp=100/100")
    for wound in wounds.split(","):
        assert played.play(f"wound Feodor {wound}")["Feodor"]["hp_cap"] == percent, wound
        played.play("undo")


def test_a_printed_cap_beats_the_grades(fight):
    has(fight(ogre="type=piercing").play(critical(10, 97)), hp_cap=30)


@pytest.mark.parametrize("passing", ["end", "wait 1 round", "rest 1 day"])
def test_hit_points_fall_to_the_cap_once_the_fighting_stops(given, passing):
    played = given("add Feodor pc hp=40\nwound Feodor torso injured")
    has(played, hp=40, hp_cap=20)
    has(played.play(f"start\n{passing}" if passing == "end" else passing), hp=20)


def test_a_cure_takes_the_worst_wound_that_it_can_close_unless_aimed(fight):
    played = fight().play("wound Feodor head grazed\nwound Feodor torso struck")
    played.play("wound Feodor left leg injured\ncure Feodor light")
    assert played.wounds("Feodor") == ["head grazed", "leg injured"]
    assert played.play("cure Feodor serious wound=1").wounds("Feodor") == ["leg injured"]
    with pytest.raises(Refusal, match="cannot close"):
        played.play("cure Feodor light wound=1")


def test_a_cure_can_pass_over_a_bone_to_give_hit_points(fight):
    played = fight().play("damage Feodor 30\nwound Feodor left arm broken")
    has(played.play("cure Feodor serious wound=none amount=9"), hp=20)
    assert played.wounds("Feodor") == ["arm broken"]


def test_a_cure_that_closes_a_wound_heals_past_its_cap(fight):
    played = fight().play("wound Feodor torso injured\nend\ncure Feodor serious amount=9")
    has(played, hp=30, hp_cap=40)


def test_a_destroyed_part_is_left_broken_and_needs_a_second_casting(fight):
    played = fight().play(critical(*RUINED_ARM, "damage=8")).play("cure Feodor critical amount=3")
    assert played.wounds("Feodor") == ["arm broken"]
    has(played, hp=30, hp_cap=30, bleeding=None)
    has(played.play("cure Feodor serious"), hp=30, hp_cap=40, **UNHURT)


def test_a_destroyed_part_with_no_bone_leaves_nothing(fight):
    has(fight().play("wound Feodor abdomen destroyed\ncure Feodor critical"), **UNHURT)


def test_a_lost_shield_arm_takes_the_shield_with_it_until_regenerated(fight):
    played = fight("shield", "type=piercing").play(critical(8, 99))
    has(played, ac=4, can_attack=False)
    has(played.play("cure Feodor regenerate"), ac=3, hp_cap=40, **UNHURT)


def test_regeneration_is_spent_on_the_lost_limb_alone(fight):
    played = fight().play("wound Feodor torso injured\nwound Feodor left leg severed")
    assert played.play("cure Feodor regenerate").wounds("Feodor") == ["torso injured"]


def test_a_shield_picked_up_is_no_use_to_an_arm_lost_meanwhile(fight):
    played = fight("shield", "type=piercing").play(critical(8, 91)).play(critical(8, 99))
    has(played.play("pickup Feodor"), ac=4)


@pytest.mark.parametrize(
    ("wound", "duration", "days"), [("arm destroyed", 2, 60), ("arm severed", 3, 21)]
)
def test_convalescence_starts_after_the_fight_and_runs_its_time(fight, wound, duration, days):
    played = fight().play(f"wound Feodor left {wound}")
    has(played, conditions=[])
    has(played.play(f"end duration={duration}\nrest {days - 1} days"), conditions=["bedridden"])
    has(played.play("rest 1 day"), conditions=[])


@pytest.mark.parametrize(("grade", "cure"), [("destroyed", "critical"), ("severed", "regenerate")])
def test_the_cure_ends_the_convalescence(fight, grade, cure):
    has(fight().play(f"wound Feodor left arm {grade}\nend\ncure Feodor {cure}"), conditions=[])


@pytest.mark.parametrize("grade", ["destroyed", "severed"])
def test_a_tail_needs_no_convalescence(fight, grade):
    has(fight("body=animal").play(f"wound Feodor tail {grade}\nend"), conditions=[], hp=20)


@pytest.mark.parametrize(("chance", "conditions"), [(85, []), (86, ["bedridden"])])
def test_system_shock_decides_whether_a_lost_hand_means_bed(fight, chance, conditions):
    played = fight("system_shock=85").play(f"wound Feodor left hand severed\nend chance={chance}")
    has(played, conditions=conditions, hp=30)


@pytest.mark.parametrize(("part", "cap"), [("leg", 30), ("hand", 40)])
def test_a_prosthesis_lifts_the_cap_one_step_once(fight, part, cap):
    played = fight().play(f"wound Feodor left {part} severed\nend\nprosthesis Feodor")
    has(played, hp_cap=cap)
    assert played.wounds("Feodor") == [f"{part} severed"]
    with pytest.raises(Refusal, match="no lost limb"):
        played.play("prosthesis Feodor")


def test_one_who_lost_a_leg_can_fight_again_after_convalescence(fight):
    played = fight().play(critical(*LOST_LEG)).play("cure Feodor critical\nend duration=2")
    has(played.play("rest 2 weeks\nprosthesis Feodor"), conditions=[], can_attack=True, move="1")


def test_ability_loss_rounds_up_and_outlasts_every_cure(fight):
    played = fight("int=15 wis=12 cha=1").play(critical(10, 98))
    has(played.play("cure Feodor heal\nend\nrest 12 months"), hp=40, **UNHURT)
    scores = played["Feodor"]["scores"]
    assert (scores["int"], scores["wis"], scores["cha"]) == (8, 6, 1)


def test_no_score_is_lost_below_one(fight):
    played = fight("int=9 cha=1", "type=bludgeoning").play(critical(10, 98))
    scores = played["Feodor"]["scores"]
    assert (scores["int"], scores["cha"]) == (8, 1)


def test_addled_wits_outlast_the_wound_until_their_time_or_heal(fight):
    played = fight("body=monster").play(critical(10, 98, "damage=1 duration=2"))
    has(played.play("cure Feodor serious\nend\nrest 13 days"), wounds=[], attack_penalty=4)
    has(played.play("rest 2 days"), **UNHURT)
    has(played.play("undo\ncure Feodor heal"), **UNHURT)


def test_the_raised_keep_their_wounds_but_not_their_bleeding(fight):
    played = fight().play(critical(*GUSHING_BELLY)).play("kill Feodor\nraise Feodor")
    has(played, hp=1, status="up", bleeding=None, attack_penalty=4)
