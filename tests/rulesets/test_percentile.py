"""The percentile ruleset, played with typed dice."""

import pytest

# A damage die of 5 makes an ordinary hit of 5 + 1 + 3 = 9.
DUEL = """
rules percentile
add Knight pc hp=50 ac=4 thac0=15 dmg=1d8+3 magic=1 init=2
add Troll hp=50 ac=4 con=12 init=1
"""


@pytest.fixture
def duel(given):
    return given(DUEL)


@pytest.mark.parametrize(
    ("effect", "damage"), [(30, 9), (31, 15), (45, 15), (56, 12), (61, 21), (86, 15), (91, 21)]
)
def test_a_multiplier_takes_in_the_die_and_the_plus_but_no_other_bonus(duel, effect, damage):
    duel.play(f"attack Knight Troll hit=20 effect={effect} damage=5")
    assert duel["Troll"]["hp"] == 50 - damage


def test_spell_damage_is_added_after_the_multiplier(duel):
    duel.play("set Knight extra=1d6\nattack Knight Troll hit=20 effect=61 damage=5 extra=4")
    assert duel["Troll"]["hp"] == 50 - 21 - 4


@pytest.mark.parametrize(("ac", "damage"), [(-6, 21), (-7, 9)])
def test_a_20_is_a_critical_only_if_its_total_would_hit(duel, ac, damage):
    duel.play(f"set Troll ac={ac}\nattack Knight Troll hit=20 effect=61 damage=5")
    assert duel["Troll"]["hp"] == 50 - damage


def test_an_extra_attack_comes_at_once_and_can_be_a_critical(duel):
    duel.play("attack Knight Troll hit=20,20 effect=46,31 damage=5,5")
    assert duel["Troll"]["hp"] == 50 - 9 - 15


def test_a_critical_called_for_directly_gives_its_extra_attack(duel):
    duel.play("crit Knight Troll effect=46 hit=15 damage=5,5")
    assert duel["Troll"]["hp"] == 50 - 9 - 9


def test_lost_initiative_puts_the_victim_last_for_one_round(duel):
    duel.play("initiative keep\nstart\nnext\nattack Knight Troll hit=20 effect=66 damage=5\nnext")
    assert duel.order == ["Knight", "Troll"]
    assert duel.play("next\nnext").order == ["Troll", "Knight"]


@pytest.mark.parametrize(
    ("effect", "check", "conditions"),
    [(76, 12, []), (76, 13, ["stunned"]), (80, 12, []), (80, 13, ["unconscious"])],
)
def test_a_constitution_check_shrugs_off_a_stun_or_a_knockout(duel, effect, check, conditions):
    duel.play(f"attack Knight Troll hit=20 effect={effect} damage=5 check={check}")
    assert duel["Troll"]["conditions"] == conditions


def test_a_crippled_limb_heals_and_a_severed_one_must_regrow(duel):
    duel.play("attack Knight Troll hit=20 effect=86 damage=1 limb=left-leg")
    duel.play("attack Knight Troll hit=20 effect=91 damage=1 limb=shield-arm")
    assert (duel.wounds("Troll"), duel["Troll"]["move"]) == (["leg useless", "arm lost"], "1/2")
    duel.play("cure Troll heal")
    assert (duel.wounds("Troll"), duel["Troll"]["move"]) == (["arm lost"], "1")
    assert duel.play("cure Troll regenerate").wounds("Troll") == []


def test_a_bad_fumble_costs_ac_for_this_round_and_attacks_for_the_next(duel):
    def seen():
        return duel["Knight"]["ac"], duel["Knight"]["can_attack"]

    duel.play("start\nattack Knight Troll hit=1 effect=56")
    assert seen() == (8, False)
    duel.play("next\nnext")
    assert seen() == (4, False)
    duel.play("next\nnext")
    assert seen() == (4, True)


@pytest.mark.parametrize(("effect", "damage"), [(30, 0), (76, 5), (81, 10)])
def test_a_fumbler_takes_only_the_weapons_dice(duel, effect, damage):
    duel.play(f"attack Knight Troll hit=1 effect={effect} damage=5")
    assert (duel["Knight"]["hp"], duel["Troll"]["hp"]) == (50 - damage, 50)


def test_the_wrong_person_takes_a_whole_hit(duel):
    duel.play("add Squire pc hp=20\nattack Knight Troll hit=1 effect=66 damage=5")
    assert (duel["Squire"]["hp"], duel["Troll"]["hp"]) == (11, 50)


@pytest.mark.parametrize(("item", "broken"), [(6, False), (5, True)])
def test_a_weapons_plus_helps_it_against_breaking(duel, item, broken):
    duel.play(f"attack Knight Troll hit=1 effect=91 item={item}")
    assert duel.effects("Knight") == ["Weapon ruined"] * broken
