import signal

import pytest

from critterm.journal.journal import Journal

LEAVE_SCREEN = b"\x1b[?1049l"


def hp_on_resuming(save):
    """Opening it to write also shows that nobody holds it."""
    with Journal.write(save) as journal:
        return next(it.hp for it in journal.state.in_order if it.name == "Mira")


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGHUP, signal.SIGTERM])
def test_a_signal_loses_nothing_that_was_shown(start, save, blow):
    terminal = start().type("d7\r").wait_for("23/30")
    terminal.type("n" * 20).process.send_signal(blow)
    terminal.exit_code()
    assert hp_on_resuming(save) == 23
    assert (LEAVE_SCREEN in terminal.output) == (blow == signal.SIGTERM)


@pytest.mark.parametrize("hangs_up", [True, False])
def test_a_vanished_terminal_leaves_no_orphan(start, save, hangs_up):
    terminal = start(controlling=hangs_up).type("d7\r").wait_for("23/30")
    terminal.vanish()
    assert terminal.exit_code() != 0
    assert hp_on_resuming(save) == 23


def test_a_new_connection_takes_over_and_the_old_one_writes_no_more(start, save):
    old = start().type("d7\r").wait_for("23/30")
    new = start("in use").type("\r").wait_for("23/30")
    old.type("d1\r").wait_for("READ-ONLY")
    new.type("d3\r").wait_for("20/30").type("q")
    assert new.exit_code() == 0
    assert hp_on_resuming(save) == 20
