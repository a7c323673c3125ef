"""Any file of monsters, and importing one into the DM's bestiary."""

from dataclasses import dataclass
from pathlib import Path

from critterm.errors import Refusal
from critterm.files import parse_toml, read_text
from critterm.importers import spreadsheet
from critterm.importers.bestiary import Bestiary, Kept
from critterm.importers.creature import Creature, Haul
from critterm.importers.documents import is_json
from critterm.importers.entries import creature_from, entries_in, name_of
from critterm.importers.fifth_json import read_json
from critterm.importers.statblock import read_stat_blocks
from critterm.model import scrubbed
from critterm.rules.terms import counted

HINT = "it is not 5e-database or Improved Initiative JSON, CSV with a header, or stat blocks"


def read_monsters(path: Path, *, base: str | None = None, usual_base: str | None = None) -> Haul:
    """At least one creature. `base` is the game of a spreadsheet or TOML file that names none."""
    source, suffix, text = scrubbed(path.name), path.suffix.lower(), read_text(path)
    if not text.strip():
        raise Refusal(f"{source} is empty")
    if suffix == ".toml":
        haul = _read_toml(text, source, base)
    elif suffix == ".json" or is_json(text):
        haul = read_json(text, source)
    elif suffix in (".csv", ".tsv") or spreadsheet.is_spreadsheet(text):
        haul = spreadsheet.read_spreadsheet(text, source, base, usual_base)
    else:
        haul = read_stat_blocks(text, base or usual_base)
    haul.refuse_if_empty(HINT)
    haul.creatures = [creature.but(source=source) for creature in haul.creatures]
    return haul


def _read_toml(text: str, source: str, base: str | None) -> Haul:
    haul = Haul()
    for number, entry in enumerate(entries_in(parse_toml(text, source)), 1):
        with haul.reading(name_of(entry) or f"entry {number}"):
            haul.creatures.append(creature_from(({"game": base} if base else {}) | entry))
    return haul


@dataclass
class MonsterReport:
    source: str
    kept: Kept
    skipped: list[str]

    def lines(self) -> list[str]:
        kept = self.kept
        taken = [*kept.added, *kept.replaced]
        games = ", ".join(sorted({creature.base or "any game" for creature in taken}))
        lines = [
            f"Imported {counted(len(taken), 'creature')} from {self.source}"
            + (f", for {games}." if games else ".")
        ]
        if kept.replaced:
            lines.append(f"Replaced {', '.join(it.name for it in kept.replaced)}.")
        if kept.unchanged:
            lines.append(f"{len(kept.unchanged)} already in your bestiary, unchanged.")
        lines += [
            f"Skipped {it.name}: your bestiary has a different one (--replace takes this one)"
            for it in kept.differing
        ]
        lines += [f"Skipped {line}" for line in self.skipped]
        for creature in taken:
            lines += [f"{creature.name}: {it}" for it in creature.assumed if _is_news(it)]
        return lines


def _is_news(assumption: str) -> bool:
    """A changed name, AC or CR is worth a line. The rest would bury the report."""
    return assumption.startswith(("renamed", "AC ", "CR ", "it has no name"))


def import_monsters(path: Path, *, base: str | None = None, replace: bool = False) -> MonsterReport:
    haul = read_monsters(path, base=base)
    distinct: dict[tuple[str, str | None], Creature] = {}
    for creature in haul.creatures:
        if distinct.setdefault((creature.name.casefold(), creature.base), creature) is not creature:
            haul.skipped.append(f"{creature.name}: the file already has one of that name")
    kept = Bestiary().keep_all(distinct.values(), replace=replace)
    return MonsterReport(scrubbed(path.name), kept, haul.skipped)
