"""`critterm log`: the fight log and its reports, in five formats."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from critterm.errors import Refusal, quoted
from critterm.model import scrubbed
from critterm.subcommands.common import SAVE, reading

_FORMATS = ("text", "md", "html", "csv", "json")


@click.command("log")
@SAVE
@click.option(
    "--format", "form", type=click.Choice(_FORMATS), help="By default text, or by --output."
)
@click.option("--fight", metavar="N|last", help="One fight, not the whole save.")
@click.option("--players", is_flag=True, help="Leave out what only the DM should know.")
@click.option("--earlier", is_flag=True, help="Show what corrected lines said before.")
@click.option("--output", "-o", type=click.Path(path_type=Path), help="Write to this file.")
@click.option("--force", is_flag=True, help="Overwrite the output file.")
def command(
    save: Path,
    form: str | None,
    fight: str | None,
    players: bool,
    earlier: bool,
    output: Path | None,
    force: bool,
) -> None:
    """Print the log, with a report after each fight."""
    from critterm.report.chronicle import chronicle
    from critterm.report.exports import FORMATS
    from critterm.report.statistics import fight_span

    suffix = output.suffix.lower().lstrip(".") if output else ""
    write, has_reports = FORMATS[form or (suffix if suffix in FORMATS else "text")]
    with reading(save) as journal:
        span = fight_span(journal, _fight_number(fight)) if fight else range(len(journal))
        items = chronicle(journal, span, players=players, earlier=earlier, reports=has_reports)
        # A file's name may give a secret away.
        title = journal.state_before(span.stop).settings.title if fight or players else save.stem
        pieces = write(items, scrubbed(title) or "Fight log")
        if output:
            _write(output, pieces, save, force)
        else:
            if write is not FORMATS["text"].write:
                sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
            sys.stdout.writelines(pieces)
            sys.stdout.flush()


def _fight_number(text: str) -> int | None:
    if text.lower() == "last":
        return None
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Refusal(f"--fight takes a number or last, not {quoted(text)}")
    return int(text)


def _write(output: Path, pieces: Iterable[str], save: Path, force: bool) -> None:
    name = scrubbed(str(output))
    try:
        if output.exists() and output.samefile(save):
            raise Refusal(f"{name} is the save itself")
        with output.open("w" if force else "x", encoding="utf-8") as file:
            file.writelines(pieces)
    except FileExistsError:
        raise Refusal(f"{name} exists; --force overwrites it") from None
    except OSError as error:
        raise Refusal(f"cannot write {name}: {error.strerror}") from None
