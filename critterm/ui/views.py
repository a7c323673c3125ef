"""The pages that a command can open, each imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

from critterm.errors import Refusal

if TYPE_CHECKING:
    from critterm.ui.desk import Desk
    from critterm.ui.page import Page

VIEWS = {
    "help": "critterm.ui.help:open_help",
    "form": "critterm.ui.form:open_form",
    "tables": "critterm.ui.tables:open_tables",
    "review": "critterm.ui.review:open_review",
    "report": "critterm.ui.report:open_report",
    "bestiary": "critterm.ui.bestiary:open_bestiary",
    "stats": "critterm.ui.stats:open_stats",
}
"""By view name, a `module:function` that takes the fight page and the rest of the line and gives
a page."""


def opened(name: str, fight: "Desk", argument: str) -> "Page":
    if name not in VIEWS:
        raise Refusal(f"there is no {name} page")
    module, _, function = VIEWS[name].partition(":")
    page: Page = getattr(import_module(module), function)(fight, argument)
    return page
