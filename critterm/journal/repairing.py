"""Copying what is intact of a damaged save to a new file.

Every record keeps its number, since ids are made from it: a note stands in for a lost one. Later
records are kept as they were played, for as long as they still make sense without it.
"""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from critterm.combat.events import Altered, Event, Joined, Noted, Relieved
from critterm.combat.evolve import evolve
from critterm.combat.state import State
from critterm.errors import Refusal
from critterm.journal import layout, savefile, scanning
from critterm.journal.amending import Plan
from critterm.journal.errors import Newer, Unwritable
from critterm.journal.journal import Journal
from critterm.journal.owner import sidecar
from critterm.journal.records import Amended, Entry
from critterm.model import scrubbed

MAX_GAP = 10_000
"""The most records in a row that notes will stand in for."""

_SHORTEST_RECORD = 60
_MISSING = "it depends on who a lost record added or removed"
_LEGIBLE = re.compile(rb'^n = (\d{1,18})\nkind = "(\w+)"', re.MULTILINE)


@dataclass
class Salvage:
    """What a repair kept and lost."""

    kept: int = 0
    rebuilt: list[int] = field(default_factory=list)
    """Damaged undos and redos, which hold nothing that cannot be worked out."""
    lost: list[int] = field(default_factory=list)
    """Records for which a note stands in."""
    dropped: range = range(0)
    """The records at the end that were left out."""
    cause: str = ""
    """Why the first of those could not be kept."""
    strays: int = 0
    """Intact records that were left out because their number was already taken."""
    doubtful: list[str] = field(default_factory=list)
    """Who differs from the last checkpoint that the damaged save holds after a loss."""


def repair(source: Path, copy: Path) -> Salvage:
    """The source is only read, and the copy must not exist."""
    with savefile.open_for_reading(source) as opened:
        read = _reader(opened)
        try:
            scanning.header_end(read(0, scanning.HEADER_BYTES), scrubbed(source.name))
        except Refusal as refusal:
            # With its beginning wiped, a save can still be told by its end markers.
            if isinstance(refusal, Newer) or not next(scanning.pieces(read, 0), None):
                raise
        savefile.create(copy, ())
        try:
            return _build(copy, read)
        except BaseException:
            copy.unlink()
            raise
        finally:
            sidecar(copy, "lock").unlink(missing_ok=True)


def _reader(file: BinaryIO) -> scanning.Read:
    if file.read(2) in (BOM_UTF16_LE, BOM_UTF16_BE):
        file.seek(0)
        file = BytesIO(file.read().decode("utf-16", "replace").encode())

    def read(offset: int, size: int) -> bytes:
        file.seek(offset)
        return file.read(size)

    return read


def _build(copy: Path, read: scanning.Read) -> Salvage:
    file = savefile.SaveFile(copy)
    file.syncs = False
    file.claim(take_over=False)
    with Journal(file) as journal:
        salvage = _Repair(journal, read).run()
        file.sync()
    return salvage


class _Repair:
    def __init__(self, journal: Journal, read: scanning.Read) -> None:
        self._journal = journal
        self._read = read
        self._salvage = Salvage()
        self._last_seen = 0
        self._damaged_kinds: dict[int, str] = {}

    def run(self) -> Salvage:
        salvage, journal = self._salvage, self._journal
        seen = set()
        for n, piece in self._intact():
            if salvage.cause or piece.marker in seen:
                continue  # a record that is there twice counts once
            seen.add(piece.marker)
            if n <= journal.count:
                salvage.strays += 1
                continue
            try:
                kind = scanning.check(piece, n).kind
                self._fill_gap(n)
                self._copy(kind, piece.body)
            except (Newer, Unwritable):
                raise
            except Refusal as refusal:
                salvage.cause = str(refusal)
        salvage.dropped = range(journal.count + 1, self._last_seen + 1)
        if salvage.dropped and not salvage.cause:
            salvage.cause = "it is damaged or cut off"
        return salvage

    def _intact(self) -> Iterator[tuple[int, scanning.Piece]]:
        """Each record that matches its checksum. What can be made out of the others is noted."""
        end = highest = 0
        for piece in scanning.pieces(self._read, 0):
            end = piece.end
            # A spoiled end marker joins its record to the next, and the header precedes the first.
            start = max(piece.body.rfind(b"[[record]]\n"), 0)
            body = piece.body[start:]
            number = _LEGIBLE.search(body)
            if number and piece.marker == layout.marker(n := int(number[1]), body):
                self._note_damage(piece.body[:start])
                self._last_seen = highest = max(highest, n)
                yield n, piece._replace(body=body)
            else:
                self._note_damage(piece.body)
                # The marker's number may be what is damaged, so it must fit the bytes before it.
                room = self._last_seen + len(piece.body) // _SHORTEST_RECORD
                self._last_seen = max(self._last_seen + 1, min(int(piece.marker.split()[2]), room))
        self._note_damage(tail := layout.normalised(scanning.read_tail(self._read, end)))
        self._last_seen += tail.count(b"[[record]]") or bool(end and tail)

    def _note_damage(self, text: bytes) -> None:
        self._damaged_kinds |= {int(n): kind.decode() for n, kind in _LEGIBLE.findall(text)}

    def _fill_gap(self, before: int) -> None:
        journal = self._journal
        if before - journal.count - 1 > MAX_GAP:
            raise Refusal(f"over {MAX_GAP:,} records in a row are missing")
        for n in range(journal.count + 1, before):
            if (kind := self._damaged_kinds.get(n)) in ("undo", "redo"):
                journal.undo() if kind == "undo" else journal.redo()
                self._salvage.rebuilt.append(n)
                continue
            text = f"Record {n} was lost when the save was damaged"
            command = {"verb": "note", "text": text}
            note = Noted(kind="note", text=text)
            entry = Entry(n=n, text=f"note {text}", command=command, events=(note,))
            journal.play(entry, journal.state)
            self._salvage.lost.append(n)

    def _copy(self, kind: str, body: bytes) -> None:
        journal = self._journal
        record = layout.decode(body)
        if isinstance(record, Entry):
            journal.play(*self._fitted(record, journal.state))
        elif isinstance(record, Amended):
            journal.amend(self._plan(record))
        elif record.of != (journal.to_undo if kind == "undo" else journal.to_redo):
            raise Refusal(f"it would not {kind} the same command")
        else:
            journal.undo() if kind == "undo" else journal.redo()
        self._salvage.kept += 1
        if self._salvage.lost and (true := layout.decode_checkpoint(body)):
            here, there = journal.state.combatants, true.combatants
            self._salvage.doubtful = [
                it.name for who, it in (here | there).items() if here.get(who) != there.get(who)
            ]

    def _plan(self, record: Amended) -> Plan:
        """The same amendment, with the state that it leads to in the copy."""
        journal = self._journal
        target, state, _ = journal.find(record.of)
        revised = {entry.n: entry for entry in record.entries}
        left_out = {*record.skipped, *([record.of] if record.action == "strike" else [])}
        entries = [revised[record.n]] if record.n in revised else []
        for old, standing in journal.commands_from(target.n):
            if old.n in revised or (standing == "live" and old.n not in left_out):
                entries.append(revised.get(old.n, old))
        stored = []
        for entry in entries:
            fitted, state = self._fitted(entry, state)
            if entry.n in revised or fitted != entry:
                stored.append(fitted)
        record = record.but(entries=tuple(stored), revised=tuple(entry.n for entry in stored))
        return Plan(journal.state, state, [], [], record)

    def _fitted(self, entry: Entry, state: State) -> tuple[Entry, State]:
        """The entry without its changes to wounds that were lost, and the state after it."""
        after_loss = bool(self._salvage.lost)
        known = {None, *state.combatants}
        events = []
        for event in entry.events:
            try:
                if not (after_loss and _concerns_lost_effect(event, state)):
                    state = evolve(state, event)
                    events.append(event)
            except KeyError:
                raise Refusal(_MISSING) from None
            if isinstance(event, Joined):
                known.add(event.combatant.id)
        named = {getattr(event, role, None) for event in events for role in ("who", "target")}
        if after_loss and (named - known or set(state.order) != set(state.combatants)):
            raise Refusal(_MISSING)
        return entry.but(events=tuple(events)), state


def _concerns_lost_effect(event: Event, state: State) -> bool:
    """Such an event would change nothing, and there would be nothing to say about it."""
    if isinstance(event, Altered):
        return state[event.who].lasting(event.lasting.id) is None
    return isinstance(event, Relieved) and state[event.who].lasting(event.lasting) is None
