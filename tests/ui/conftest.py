import pytest

from tests.ui.table import CROWD, DUEL, Table


@pytest.fixture(autouse=True)
def utf8_terminal(monkeypatch):
    monkeypatch.setattr("critterm.ui.theme.UTF8", True)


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
