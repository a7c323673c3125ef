"""What a line is read against, and what it can turn out to be."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

from critterm.combat.state import State
from critterm.journal.journal import Journal
from critterm.rules.ruleset import Ruleset

if TYPE_CHECKING:
    from critterm.combat.answers import Typed
    from critterm.combat.command import Command
    from critterm.combat.play import Library
    from critterm.importers.bestiary import Bestiary


@dataclass(frozen=True)
class Context:
    state: State
    journal: Journal
    library: "Library"
    bestiary: Callable[[], "Bestiary"]
    depth: int = 0
    """How many commands, such as `secret`, this one stands inside."""

    @property
    def rules(self) -> Ruleset:
        return self.library(self.state.rules)

    def at(self, state: State) -> "Context":
        return replace(self, state=state)


@dataclass(frozen=True)
class Order:
    """A command to play, with the dice typed for it."""

    command: "Command"
    given: "Typed" = field(default_factory=dict)
    secret: bool = False
    understood: tuple[str, ...] = ()
    """How a stat block was read, to be confirmed before it is added."""


class Travel(NamedTuple):
    way: Literal["undo", "redo"]


class Errand(NamedTuple):
    """Work outside the save, such as writing a file. It gives back what to tell the DM."""

    run: Callable[[], str]


class View(NamedTuple):
    """Something that only the screen can do."""

    name: str
    argument: str = ""
