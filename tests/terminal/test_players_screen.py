import re
import subprocess

import pytest

from tests.terminal.terminal import COMMAND, Terminal
from tests.ui.table import played


@pytest.fixture
def watch(save):
    terminals = []

    def watch(**options):
        terminals.append(Terminal("watch", save, **options))
        return terminals[-1].wait_for("30/30")

    yield watch
    for terminal in terminals:
        terminal.close()


def test_it_is_live_and_sends_nothing_while_idle_or_for_a_secret(watch, save):
    terminal = watch()
    played(save, "damage Mira 7").journal.close()
    terminal.wait_for("23/30").settle()
    played(save, "secret roll d20\nnote trap\nadd Assassin hp=9 hidden").journal.close()
    terminal.type(":?!nud7\r\x1a\x1c\x10")
    assert terminal.read(0.8) == b""
    assert not re.search(rb"\x1b\][012];", terminal.output)  # it sets no title
    assert terminal.type("q").exit_code() == 0


@pytest.mark.parametrize("hangs_up", [True, False])
def test_it_exits_when_its_terminal_goes(watch, hangs_up):
    terminal = watch(controlling=hangs_up)
    terminal.vanish()
    assert terminal.exit_code() != 0


def test_without_a_terminal_it_says_what_to_use(save):
    done = subprocess.run([*COMMAND, "watch", save], input="", capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert "ssh -t" in done.stderr
