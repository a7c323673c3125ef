import pytest

from tests.ui.table import CROWD, DUEL, Table


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CRITTERM_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("critterm.ui.theme.UTF8", True)
    return tmp_path / "home"


@pytest.fixture
def table_of(tmp_path):
    tables = []

    def make(script, size=(80, 24)):
        tables.append(Table.of(tmp_path / f"save{len(tables)}.toml", script, size))
        return tables[-1]

    yield make
    for table in tables:
        table.stack.quit()


@pytest.fixture
def duel(table_of):
    return table_of(DUEL)


@pytest.fixture
def crowd(table_of):
    return table_of(CROWD)
