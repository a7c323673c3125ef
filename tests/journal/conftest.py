import os
from random import Random

import pytest

from critterm.journal.journal import Journal
from critterm.session import Session


@pytest.fixture(autouse=True)
def quick_disk(monkeypatch, tmp_path):
    """These tests write thousands of records, and none of them cuts the power."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setenv("CRITTERM_HOME", str(tmp_path / "home"))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "fight.toml"


@pytest.fixture
def journal(path):
    with Journal.write(path) as opened:
        yield opened


@pytest.fixture
def session(journal):
    return Session(journal, random=Random(1))
