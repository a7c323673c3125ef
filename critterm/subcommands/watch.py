"""`critterm watch SAVE`: the players' screen."""

from pathlib import Path

import click

from critterm.subcommands.common import SAVE


@click.command("watch")
@SAVE
def command(save: Path) -> None:
    """Show SAVE live and read-only, with only what the players may know."""
    from critterm.ui.launch import require_terminal

    require_terminal("use `critterm log SAVE --players`")
    from critterm.ui.app import show
    from critterm.ui.watch import Watch

    show(Watch(save), mouse=False)
