"""`critterm [SAVE]`: the DM's screen."""

from pathlib import Path

import click

from critterm.subcommands.common import MOUSE


@click.command("play")
@click.argument("save", type=click.Path(path_type=Path), required=False)
@MOUSE
def command(save: Path | None, mouse: bool | None) -> None:
    """Open or create SAVE; with none, offer the recent saves. This is the default."""
    from critterm.ui.launch import launch

    launch(save, mouse=mouse)
