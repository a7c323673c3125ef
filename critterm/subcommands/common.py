"""What several subcommands share."""

from collections.abc import Iterable
from pathlib import Path

import click

from critterm.report.lines import Line, plain

SAVE = click.argument("save", type=click.Path(path_type=Path))
MOUSE = click.option(
    "--mouse/--no-mouse", default=None, help="By default the mouse is on, except over SSH."
)


def echo_lines(lines: Iterable[Line], n: int | None = None) -> None:
    """Print lines, the first of them after a record's number."""
    margin = "" if n is None else f"{n:>3} "
    texts = (f"{' ' * len(margin) if i else margin}{plain(line)}" for i, line in enumerate(lines))
    if text := "\n".join(texts):
        click.echo(text)
