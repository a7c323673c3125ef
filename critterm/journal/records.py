"""What a save holds. These fields are the save format."""

from typing import Any, Literal

from pydantic import Field

from critterm.combat.events import Events
from critterm.model import Model, Text


class Entry(Model):
    """One command as it was played."""

    n: int
    text: Text
    """The line that the DM typed, for people to read."""
    command: dict[str, Any]
    """`Command.stored()`. Only an amendment ever parses it again."""
    spare: dict[Text, tuple[Text, ...]] = Field(default_factory=dict)
    """Typed values that nothing called for."""
    secret: bool = False
    events: Events = ()


Kind = Literal["play", "undo", "redo", "amend"]
