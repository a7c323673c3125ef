from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from critterm.dice.notation import MAX_NESTING, parse, range_as_dice
from critterm.dice.rolling import average, constant, evaluate, maximum, minimum, throw
from critterm.errors import Refusal

TOKENS = [*"0169d%+-*x/(), k", "kh", "kl", "min(", "max(", "mod(", "d6", "999999"]


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("d20", 1, 20),
        ("2D6 + 1", 3, 13),
        ("1d20+-5", -4, 15),
        ("d%", 1, 100),
        ("4d6kh3", 3, 18),
        ("2d20kl1", 1, 20),
        ("1d6x10", 10, 60),
        ("1d6 × 10", 10, 60),
        ("(1d4 + 1) * 2", 4, 10),
        ("2 + 3 * 4", 14, 14),
        ("1d7 / 2", 0, 3),
        ("max(2, 1d6)", 2, 6),
        ("1000d6", 1000, 6000),
    ],
)
def test_notation_rolls_within_its_extremes(text, low, high):
    expression, random = parse(text), Random(1)
    assert (minimum(expression), maximum(expression)) == (low, high)
    for _ in range(20):
        assert low <= evaluate(expression, lambda pool: throw(pool, random)[1]) <= high


def test_dropped_dice_are_shown_but_not_counted():
    faces, value = throw(parse("4d6kh3"), Random(2))
    assert (len(faces), value) == (4, sum(faces) - min(faces))
    faces, value = throw(parse("2d20kl1"), Random(2))
    assert (len(faces), value) == (2, min(faces))


@pytest.mark.parametrize(
    ("text", "dice"),
    [("2-8", "2d4"), ("1-6", "1d6"), ("3-18", "3d6"), ("2-7", "1d6+1"), ("2-8+1", "2d4+1")],
)
def test_a_range_becomes_the_dice_that_give_it(text, dice):
    assert range_as_dice(text) == dice


def test_what_is_not_a_range_is_left_alone():
    assert [range_as_dice(text) for text in ("8-2", "1d8-1")] == ["8-2", "1d8-1"]


def test_the_average_and_the_flat_bonus_are_as_a_stat_block_has_them():
    assert (average(parse("2d8+3")), constant(parse("2d8+3"))) == (12, 3)
    assert constant(parse("5")) == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "ends too soon"),
        ("2d", "not notation"),
        ("0d6", "nothing to roll"),
        ("d0", "nothing to roll"),
        ("2d6kh3", "cannot keep 3 of 2"),
        ("(1d6", "missing"),
        ("1d6 2", "unexpected 2"),
        ("1d6/0", "division by zero"),
        ("99999d6", "more than 10,000 dice"),
        ("999999*999999", "a total past"),
        ("(" * (MAX_NESTING + 1) + "1", "nested"),
        ("1+" * 200 + "1", "longer than"),
    ],
)
def test_bad_dice_are_refused_with_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        maximum(parse(text))


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.text() | st.lists(st.sampled_from(TOKENS)).map("".join))
def test_any_text_comes_to_a_number_or_a_refusal_of_one_line(text):
    try:
        total = maximum(parse(range_as_dice(text)))
    except Refusal as refusal:
        assert str(refusal).isprintable()
    else:
        assert isinstance(total, int)
