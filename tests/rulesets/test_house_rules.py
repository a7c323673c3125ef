"""Rulesets of the DM's own, in TOML alone."""

import os

import pytest

from critterm.errors import Refusal
from critterm.journal.journal import Journal

NINTH = """
extends = "2e"

[conditions.reeling]
do = [{ modify = "attack", by = -3 }]

[critical]
when = "natural >= 18"
do = [{ roll = "brawl" }]

[tables.brawl]
die = "2d4"
name = "luck"
rows = [
  { range = "2-5", label = "Haymaker", do = [{ damage = "max", times = 3 }] },
  { range = "6-8", label = "Rung bell", do = [{ wound = "jaw" }, { condition = "reeling" }] },
]
"""
DUEL = "rules ninth\nadd Ash pc hp=30 ac=10 thac0=20 dmg=1d4\nadd Brute hp=30 dmg=1d4\n"


@pytest.fixture
def ninth(data_folder):
    path = data_folder / "tables" / "ninth.toml"
    path.parent.mkdir(parents=True)
    path.write_text(NINTH)
    return path


def edit(path, text):
    path.write_text(text)
    os.utime(path, ns=(0, path.stat().st_mtime_ns + 1_000_000))  # a coarse clock must not hide it


def test_a_ninth_ruleset_plays(given, ninth):
    fight = given(DUEL + "attack Ash Brute hit=18 luck=5\nattack Brute Ash hit=19 luck=7 damage=1")
    assert (fight["Brute"]["hp"], fight.wounds("Ash")) == (18, ["jaw wounded"])
    assert not fight.play("attack Ash Brute hit=12").events("attacked")[0].hit


def test_an_edit_changes_no_saved_roll_but_shows_in_an_amendment(given, ninth):
    fight = given(DUEL + "note start\nattack Ash Brute hit=18 luck=5")
    edit(ninth, NINTH.replace("times = 3", "times = 4"))
    with Journal.read(fight.journal.path) as reopened:
        assert reopened.state == fight.state
    assert fight.play("amend 4 as note begin")["Brute"]["hp"] == 14
    assert "18 → 14" in fight.said


def test_a_broken_file_leaves_the_fight_open_and_other_rulesets_usable(given, ninth):
    fight = given(DUEL + "attack Brute Ash hit=19 luck=7")
    edit(ninth, NINTH.replace("6-8", "7-8"))
    with pytest.raises(Refusal, match=r"ninth\.toml.*brawl"):
        fight.play("attack Ash Brute")
    assert fight.play("rules anatomy\nattack Ash Brute").wounds("Ash") == ["jaw wounded"]
