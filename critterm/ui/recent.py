"""The saves that were used lately, wherever they are."""

import json
import re
import time
from contextlib import suppress
from pathlib import Path

from critterm import places
from critterm.errors import Refusal

REMEMBERED = 30


def _list_file() -> Path:
    return places.home() / "recent.json"


def _opened() -> dict[str, float]:
    """When each was last opened. The list is a convenience, so a broken one counts as empty."""
    try:
        listed = json.loads(_list_file().read_bytes())
        return {str(name): float(when) for name, when in listed.items()}
    except (OSError, ValueError, TypeError, AttributeError, RecursionError):
        return {}


def remember(path: Path) -> None:
    name = str(path.resolve())
    kept = [(other, when) for other, when in _opened().items() if other != name]
    with suppress(OSError):
        _list_file().parent.mkdir(parents=True, exist_ok=True)
        _list_file().write_text(json.dumps(dict([(name, time.time()), *kept][:REMEMBERED])))


def saves() -> list[tuple[Path, float]]:
    """Each with when it was last opened or written, the latest first."""
    opened = {Path(name): when for name, when in _opened().items()}
    found = {}
    for path in (*opened, *(places.home() / "saves").resolve().glob("*.toml")):
        with suppress(OSError, ValueError):
            found[path] = max(path.stat().st_mtime, opened.get(path, 0))
    return sorted(found.items(), key=lambda pair: -pair[1])


def new_save(title: str) -> Path:
    """A path in the saves folder that is not taken."""
    folder = places.home() / "saves"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"cannot make the saves folder: {error.strerror}") from None
    stem = "-".join(re.findall(r"\w+", title.lower()))[:40] or "fight"
    path, number = folder / f"{stem}.toml", 1
    while path.exists():
        number += 1
        path = folder / f"{stem}-{number}.toml"
    return path
