import os

import pytest
from hypothesis import HealthCheck, settings

from tests.fight import Fight

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """No test sees the user's own saves, tables or bestiary."""
    monkeypatch.setenv("CRITTERM_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def given(tmp_path, monkeypatch):
    """Plays a script into a new save."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)  # no test cuts the power
    fights = []

    def given(script="", **options):
        fights.append(Fight(tmp_path / f"given{len(fights)}.toml", **options))
        return fights[-1].play(script)

    yield given
    for fight in fights:
        fight.journal.close()
