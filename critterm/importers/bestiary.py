"""The monsters that `add` knows by name: the starter set, and the DM's own in front of it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from critterm import places
from critterm.errors import Refusal
from critterm.files import parse_toml, read_text
from critterm.importers.conversion import converted
from critterm.importers.creature import BASES, Creature, base_named
from critterm.importers.entries import (
    HEADER,
    Entry,
    as_toml,
    creature_from,
    entries_in,
    entry_of,
    name_of,
)
from critterm.importers.prose import singular
from critterm.importers.writing import made_folder, write_text
from critterm.model import scrubbed

STARTER = "starter"


@dataclass
class Page:
    """An entry, checked only when it is wanted, so that one slip does not close the book."""

    name: str
    base: str | None
    path: Path
    entry: Entry

    @cached_property
    def creature(self) -> Creature:
        try:
            return creature_from({"source": scrubbed(self.path.name)} | self.entry)
        except Refusal as refusal:
            raise Refusal(f"{scrubbed(str(self.path))}: {self.name}: {refusal}") from None


@dataclass
class Kept:
    """What became of the creatures that were offered to the bestiary."""

    added: list[Creature] = field(default_factory=list)
    replaced: list[Creature] = field(default_factory=list)
    unchanged: list[Creature] = field(default_factory=list)
    differing: list[Creature] = field(default_factory=list)
    """The bestiary's own version of these was left alone."""


class Bestiary:
    def __init__(self) -> None:
        self.folder = places.home() / "bestiary"
        self.problems: list[str] = []
        """Files and entries that could not be read, as far as they have been looked at."""
        self._starters: dict[str, list[Page]] = {}
        self._own: list[Page] = []
        self._unreadable: list[str] = []
        self._stamp: list[tuple[Path, int, int]] = []

    def names(self, base: str) -> list[str]:
        return sorted((page.name for page in self._offered(base)), key=str.casefold)

    def find(self, name: str, base: str) -> Creature | None:
        """By its whole name in any case, or its plural. This game's own version comes first."""
        page = self.page(name, base)
        return converted(page.creature, base) if page else None

    def page(self, name: str, base: str | None) -> Page | None:
        wanted = scrubbed(name).casefold()
        spellings = (wanted, singular(wanted), wanted.removesuffix("s"), wanted.removesuffix("es"))
        for shelf in self._shelves(base, other_starters=True):
            named = {page.name.casefold(): page for page in shelf}
            for spelling in spellings:
                if spelling in named:
                    return named[spelling]
        if self._unreadable:  # it may well be in the file that cannot be read
            raise Refusal(self._unreadable[0])
        return None

    def search(self, text: str, base: str) -> list[Creature]:
        """Those with every word in their name, the ones that begin with it first."""
        wanted = text.casefold().strip()
        pages = [
            p for p in self._offered(base) if all(w in p.name.casefold() for w in wanted.split())
        ]
        pages.sort(key=lambda it: (not it.name.casefold().startswith(wanted), it.name.casefold()))
        found = []
        for page in pages:
            with suppress(Refusal):
                found.append(converted(page.creature, base))
        return found

    def everything(self) -> list[Creature]:
        """The DM's own and then the starters of every game, each in its own game's figures."""
        found = []
        for page in [*self._own_pages(), *(it for base in BASES for it in self._starter(base))]:
            try:
                found.append(page.creature)
            except Refusal as refusal:
                self.problems.append(str(refusal))
        return found

    def keep(self, creature: Creature, *, replace: bool = False) -> None:
        if self.keep_all([creature], replace=replace).differing:
            raise Refusal(f"your bestiary already has a different {creature.name}")

    def keep_all(self, creatures: Iterable[Creature], *, replace: bool = False) -> Kept:
        """Add to the DM's own files, leaving the rest of their text as it is."""
        from filelock import FileLock, Timeout

        try:
            with FileLock(made_folder(self.folder) / ".lock", timeout=10):
                return self._keep_all(creatures, replace)
        except (Timeout, OSError):
            raise Refusal(f"cannot write in {scrubbed(str(self.folder))}") from None

    def _keep_all(self, creatures: Iterable[Creature], replace: bool) -> Kept:
        held = {(page.name.casefold(), page.base): page for page in self._own_pages()}
        if self._unreadable:
            raise Refusal(self._unreadable[0])
        kept = Kept()
        files: dict[Path, _File] = {}
        for creature in creatures:
            page = held.get((creature.name.casefold(), creature.base))
            if page and _same(page, creature, notes_too=replace):
                kept.unchanged.append(creature)
            elif page and not replace:
                kept.differing.append(creature)
            else:
                path = page.path if page else self.folder / f"{creature.base or 'any'}.toml"
                if path not in files:
                    files[path] = _File(path)
                files[path].put(creature, page)
                (kept.replaced if page else kept.added).append(creature)
        for path, text in [(path, file.text()) for path, file in files.items()]:
            write_text(path, text, replace=True)
        return kept

    def _offered(self, base: str) -> list[Page]:
        shelves = list(self._shelves(base, other_starters=False))[::-1]
        return list({page.name.casefold(): page for shelf in shelves for page in shelf}.values())

    def _shelves(self, base: str | None, *, other_starters: bool) -> Iterator[list[Page]]:
        """Where to look, in order. A starter file is read only when its turn comes."""
        own = self._own_pages()
        yield [page for page in own if base is None or page.base in (base, None)]
        if base in BASES:
            yield self._starter(base)
        yield own
        if other_starters:
            yield from (self._starter(other) for other in BASES if other != base)

    def _starter(self, base: str) -> list[Page]:
        if base not in self._starters:
            path = places.built_in() / "bestiary" / f"{base}.toml"
            self._starters[base] = _pages(path, path.read_text("utf-8"), {"source": STARTER})
        return self._starters[base]

    def _own_pages(self) -> list[Page]:
        """Read again whenever a file has changed, so that an edit shows in a running fight."""
        stamp = []
        for path in sorted(self.folder.glob("*.toml")):
            with suppress(OSError):
                status = path.stat()
                stamp.append((path, status.st_mtime_ns, status.st_size))
        if stamp != self._stamp:
            self._stamp, self._own, self._unreadable = stamp, [], []
            for path, _, _ in stamp:
                try:
                    self._own += _pages(path, read_text(path), {})
                except Refusal as refusal:
                    self._unreadable.append(f"in your bestiary, {refusal}")
            self.problems = list(self._unreadable)
        return self._own


def _pages(path: Path, text: str, defaults: Entry) -> list[Page]:
    document = parse_toml(text, path.name)
    try:
        return [
            Page(name_of(it), base_named(it["game"]) if "game" in it else None, path, defaults | it)
            for it in entries_in(document)
        ]
    except Refusal as refusal:
        raise Refusal(f"{scrubbed(path.name)}: {refusal}") from None


def _same(page: Page, creature: Creature, *, notes_too: bool) -> bool:
    """Two sources word the same monster's notes differently, and that is no conflict."""
    if page.entry | {"source": "", "game": ""} == entry_of(creature) | {"source": "", "game": ""}:
        return True
    try:
        own = page.creature.sheet
        return own == (creature.sheet if notes_too else creature.sheet.but(notes=own.notes))
    except Refusal:
        return False


class _File:
    """A bestiary file cut at each `[[creature]]`, so that the DM's comments and layout survive."""

    def __init__(self, path: Path) -> None:
        self.path = path
        text = read_text(path) if path.exists() else ""
        self.sections = re.split(rf"(?m)^(?={re.escape(HEADER)})", text)
        self.places: dict[tuple[str, str], int] | None = None

    def put(self, creature: Creature, old: Page | None) -> None:
        game = {"game": creature.base} if creature.base else {}
        section = as_toml({"name": creature.name} | game | entry_of(creature))
        if old:
            self.sections[self._place_of(old)] = section + "\n"
        else:
            self.sections.append("\n" + section)

    def _place_of(self, page: Page) -> int:
        if self.places is None:
            self.places = {}
            for index, section in enumerate(self.sections[1:], 1):
                with suppress(Refusal):
                    pages = _pages(self.path, self.sections[0] + section, {})
                    if len(pages) == 1:
                        self.places[pages[0].name, str(pages[0].base)] = index
        if (page.name, str(page.base)) not in self.places:
            raise Refusal(f"take {page.name} out of {scrubbed(str(self.path))} by hand first")
        return self.places[page.name, str(page.base)]

    def text(self) -> str:
        text = "".join(self.sections).lstrip("\n")
        parse_toml(text, self.path.name)  # an inline list of creatures cannot be added to
        return text
