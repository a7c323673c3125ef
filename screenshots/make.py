"""Draw every picture in this folder from the real app, on seeded play."""

import asyncio
import os
import re
import shutil
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.terminal_theme import DEFAULT_TERMINAL_THEME, TerminalTheme
from textual.app import App

from critterm.subcommands.demo import write_demo
from critterm.ui import theme
from critterm.ui.app import Critterm
from critterm.ui.opening import page_for
from critterm.ui.page import Page
from critterm.ui.watch import Watch

FOLDER = Path(__file__).parent
CAMPAIGN = FOLDER.parent / "saves" / "goblin-caves.toml"

_PALETTE = [
    (30, 32, 40), (240, 113, 120), (150, 210, 130), (235, 200, 110),
    (120, 170, 245), (205, 150, 235), (110, 205, 220), (215, 218, 225),
]  # fmt: skip
DARK = TerminalTheme((22, 24, 30), (215, 218, 225), _PALETTE, _PALETTE)

PICTURES = {
    "fight": ("demo", (80, 24), ""),
    "fight-light": ("demo", (80, 24), ""),
    "crowd": ("campaign", (120, 36), ""),
    "amend": ("demo", (80, 24), "lasave=17\n"),
    "tables": ("demo", (100, 30), "lt"),
    "report": ("campaign", (100, 40), ":report 1\n"),
    "players": ("demo", (100, 30), ""),
}
"""Each picture's save, its terminal's size, and the keys that are pressed."""


def first_page(name: str, save: Path) -> Page:
    return Watch(save) if name == "players" else page_for(save)


async def picture(app: App[None], size: tuple[int, int], keys: str, *, light: bool) -> str:
    async with app.run_test(size=size) as pilot:
        await pilot.press(*("enter" if key == "\n" else key for key in keys))
        app.refresh()
        await pilot.pause()
        console = Console(
            width=size[0], height=size[1], file=StringIO(), record=True, force_terminal=True
        )
        console.print(app.screen._compositor.render_update(full=True, simplify=True))
        svg = console.export_svg(
            title="critterm", theme=DEFAULT_TERMINAL_THEME if light else DARK, unique_id="t"
        )
    # The reader's own monospace font will do, so that a picture fetches nothing.
    return re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)


def main() -> None:
    theme.UTF8 = True
    for name, (source, size, keys) in PICTURES.items():
        with TemporaryDirectory() as folder:
            os.environ["CRITTERM_HOME"] = folder
            save = Path(folder, "fight.toml")
            if source == "demo":
                write_demo(save)
            else:
                shutil.copy(CAMPAIGN, save)
            app = Critterm(first_page(name, save))
            svg = asyncio.run(picture(app, size, keys, light="light" in name))
            (FOLDER / f"{name}.svg").write_text(svg, "utf-8")


if __name__ == "__main__":
    main()
