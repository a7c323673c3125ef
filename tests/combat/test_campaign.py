"""Between fights: ending, experience, waiting and resting."""

from critterm.report.lines import plain

BATTLE = """
add Ash pc hp=40 ac=3 armor=plate save=14
add Cole pc hp=20 save=14
add Dell pc hp=20
bench Dell
add Rat x4 hp=2 xp=10
add Brute hp=9 xp=101
start
"""


def test_end_shares_out_experience_for_the_killed_routed_and_captured(given):
    fight = given(BATTLE).play("kill r1\nremove r1\nflee r2\nkill r3\nsurrender Brute\nend")
    (ended,) = fight.events("fight_ended")
    assert sorted(it.fate for it in ended.defeated) == ["captured", "killed", "killed", "routed"]
    fight.play("xp Cole -5")
    assert [fight.combatant(name).earned_xp for name in ("Ash", "Cole", "Dell")] == [65, 60, 0]


def test_end_clears_the_foes_but_those_kept_and_runs_no_round_s_end(given):
    fight = given(BATTLE).play('effect Ash {bleed="major"}\nend keep=Brute')
    assert sorted(fight.order) == ["Ash", "Brute", "Cole", "Dell"]
    assert (fight.shown["round"], fight.active, fight["Ash"]["hp"]) == (0, None, 40)
    assert "major bleeding" in fight.said


def test_a_kept_captive_gives_experience_once(given):
    fight = given(BATTLE).play("surrender Brute\nend keep=Brute\nadd Rat hp=2\nstart\nend")
    assert fight.combatant("Ash").earned_xp == 50


def test_the_party_carries_wounds_and_damaged_gear_into_the_next_fight(given):
    fight = given(BATTLE).play("wound Ash left leg struck")
    fight.play('effect Ash {locate="torso"}, {item="armor", state="destroyed"}')
    fight.play("end\nadd Rat hp=2\nstart")
    assert (fight.wounds("Ash"), fight["Ash"]["ac"]) == (["leg struck"], 6)
    assert fight.play("repair Ash")["Ash"]["ac"] == 3


def test_one_who_sits_out_gets_no_turn(given):
    fight = given(BATTLE)
    assert "Dell" not in {fight.play("next").active for _ in range(16)}


def test_only_rest_heals_and_short_rests_add_up(given):
    fight = given("add Ash pc hp=40\ndamage Ash 30\nwait 3 days")
    assert fight["Ash"]["hp"] == 10
    assert fight.play("rest 12 hours")["Ash"]["hp"] == 10
    assert fight.play("rest 12 hours")["Ash"]["hp"] == 12


def test_a_cap_holds_healing_back_until_its_wound_closes(given):
    fight = given("add Ash pc hp=40\nwound Ash torso injured recovery=20\nrest 12 days")
    assert (fight["Ash"]["hp"], fight.wounds("Ash")) == (24, [])


def test_a_year_of_rest_is_a_handful_of_events(given):
    fight = given("add Ash pc hp=400\nwound Ash torso injured\ndamage Ash 300\nrest 1 year")
    assert fight["Ash"]["hp"] == 400
    assert len(fight.journal.entry(3).events) < 12


def test_a_wait_runs_what_falls_due_in_order(given):
    fight = given('add Ash pc hp=40 save=20\neffect Ash {bleed="minor"}')
    fight.play("condition Ash blind 25 minutes\nwait 3 turns bleed=1,2,1 save=1,1,20")
    order = [it.tag for it in fight.journal.entry(3).events if it.tag in ("damaged", "relieved")]
    assert order == ["damaged", "damaged", "relieved", "damaged", "relieved"]
    assert (fight["Ash"]["hp"], fight["Ash"]["bleeding"]) == (36, None)


def test_a_wait_that_would_kill_a_character_asks_first(given):
    fight = given('add Ash pc hp=9\neffect Ash {bleed="major"}', asks=True)
    draft = fight.session.begin("wait 1 hour")
    draft.decide()
    assert plain(draft.confirmation[0]) == "This would kill Ash."
    assert fight["Ash"]["status"] == "up"


def test_set_brings_hit_points_back_in_step_with_a_sheet(given):
    fight = given("add Ash pc hp=12\ndamage Ash 14\nset Ash hp=9/16")
    assert (fight["Ash"]["hp"], fight["Ash"]["max_hp"], fight["Ash"]["status"]) == (9, 16, "up")


def test_wounds_can_be_added_changed_and_removed_by_hand(given):
    fight = given("add Ash pc hp=40\nwound Ash left arm struck\nwound Ash head grazed")
    assert fight.play("rewound Ash 1 broken").wounds("Ash") == ["head grazed", "arm broken"]
    assert fight["Ash"]["hp_cap"] == 30
    assert fight.play("clear Ash arm").wounds("Ash") == ["head grazed"]
