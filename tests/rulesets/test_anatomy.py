"""The anatomy ruleset, played with typed dice: its worked examples, criticals, care and fumbles."""

import pytest

from critterm.errors import Refusal

UNHURT = {"move": "1", "attack_penalty": 0, "can_attack": True, "bleeding": None, "wounds": []}

# Slashing rows against a humanoid, as a location and an effect.
GRAZED_BELLY = (5, 81)  # minor bleeding
OPENED_FLANK = (5, 95)  # major bleeding
GUSHING_BELLY = (5, 96)  # severe bleeding
LOST_LEG = (1, 100)  # severe bleeding, from a limb
RUINED_ARM = (9, 99)


@pytest.fixture
def fight(given):
    """Round 1, with the Ogre to act. The arguments change Feodor's figures and the Ogre's."""

    def fight(feodor="", ogre=""):
        given_ = given("""
            add Ogre hp=60 ac=5 thac0=15 save=13 dmg=1d8 type=slashing init=1
            add Feodor pc hp=40 ac=3 thac0=18 save=14 dex=12 dmg=1d8+2 type=slashing init=5
            add Mira pc hp=30 ac=7 save=14 int=12 wis=14 init=9
        """)
        for name, fields in (("Feodor", feodor), ("Ogre", ogre)):
            given_.play(f"set {name} {fields}" if fields else "")
        return given_.play("start")

    return fight


def critical(location, effect, dice="damage=1"):
    return f"attack Ogre Feodor hit=20 confirm=19 save=2 location={location} effect={effect} {dice}"


def fumble(effect, dice=""):
    return f"attack Feodor Ogre hit=1 confirm=2 effect={effect} {dice}"


def end_round(fight, dice=""):
    while fight.active != fight.order[-1]:
        fight.play("next")
    return fight.play(f"next {dice}")


def has(fight, name="Feodor", /, **figures):
    assert {key: fight[name][key] for key in figures} == figures


def effects(fight, name="Feodor"):
    return [effect["name"].lower() for effect in fight[name]["effects"]]


# The worked examples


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


# The critical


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


# Bleeding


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


# Grades, caps and convalescence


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


# Fumbles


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
