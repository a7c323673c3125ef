import pytest

from critterm.dice.calls import parse_call
from critterm.errors import Refusal


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("14", ("face", 14)),
        ("01", ("face", 1)),
        ("00", ("face", 100)),
        ("9!", ("total", 9)),
        ("ac4", ("ac", 4)),
        ("AC-2", ("ac", -2)),
        ("made", ("outcome", 1)),
        ("no", ("outcome", 0)),
    ],
)
def test_a_called_result_is_understood(text, call):
    assert parse_call(text) == call


@pytest.mark.parametrize("text", ["", "1d6", "maybe", "9!!", "²", "1" * 5000])
def test_anything_else_is_refused(text):
    with pytest.raises(Refusal, match="not a die's value"):
        parse_call(text)
