"""Opening the screen."""

import gc
import os
import sys
from pathlib import Path

from critterm.errors import Refusal


def require_terminal(instead: str) -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout and sys.stdout.isatty()):
        raise Refusal(f"the screen needs a terminal (over SSH, use ssh -t); without one, {instead}")
    if os.environ.get("TERM") == "dumb":
        raise Refusal(f"this terminal cannot draw a screen (TERM=dumb); {instead}")


def launch(path: Path | None, *, mouse: bool | None = None) -> None:
    """Run the DM's screen on a save, or offer the recent ones. The mouse is off over SSH."""
    require_terminal("use `critterm run SAVE SCRIPT`, `critterm show SAVE` or `critterm log SAVE`")
    # Start-up makes many objects and no garbage. The app collects again once it is drawn.
    gc.disable()
    try:
        from critterm.ui import app, opening

        app.show(opening.page_for(path) if path else opening.first_page(), mouse=mouse)
    finally:
        gc.enable()
