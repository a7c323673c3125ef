import pytest

from tests.terminal.terminal import Terminal
from tests.ui.table import DUEL, played


@pytest.fixture
def save(tmp_path):
    played(tmp_path / "fight.toml", DUEL).journal.close()
    return tmp_path / "fight.toml"


@pytest.fixture
def start(save):
    """Opens the save on a new terminal, and waits until it shows these words."""
    terminals = []

    def start(until="? help", **options):
        terminals.append(Terminal(save, **options))
        return terminals[-1].wait_for(until)

    yield start
    for terminal in terminals:
        terminal.close()
