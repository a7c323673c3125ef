"""One roll against a number: a saving throw, a check, a percent chance or morale."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from critterm.combat import figures, lookup
from critterm.combat.events import Rolled, Tested
from critterm.combat.figures import Part
from critterm.combat.lasting import Id
from critterm.combat.play import Play
from critterm.combat.state import Combatant
from critterm.dice.calls import parse_call
from critterm.dice.notation import Pool, parse
from critterm.errors import Refusal, quoted
from critterm.rules.amounts import ABILITIES
from critterm.rules.effects import Edge
from critterm.rules.ruleset import look_up

USUAL_DC = 15
D20 = {None: "d20", "advantage": "2d20kh1", "disadvantage": "2d20kl1"}


class Trial(NamedTuple):
    who: Id
    die: str
    what: str
    figure: str | None = None
    """The number to reach or, where there is a `dc`, the bonus to the roll."""
    dc: int | None = None
    parts: Sequence[Part] = ()
    """Positive helps, whichever way the roll goes."""
    under: bool = False
    strict: bool = False
    extremes: bool = False
    dice: str = "d20"


def net_edge(edges: Iterable[str | None]) -> Edge | None:
    """Advantage and disadvantage cancel, however many there are of each."""
    found = set(edges)
    better, worse = "advantage" in found, "disadvantage" in found
    return None if better == worse else "advantage" if better else "disadvantage"


def edges_on(combatant: Combatant, stat: str, tags: Collection[str]) -> list[Edge | None]:
    return [modifier.edge for _, modifier in figures.modifiers(combatant, stat, tags)]


def pool_of(notation: str) -> Pool:
    pool = parse(notation)
    if not isinstance(pool, Pool):
        raise Refusal(f"{quoted(notation)} must be plain dice, such as d20")
    return pool


def total_of(rolled: Rolled, parts: Sequence[Part]) -> tuple[int, tuple[Part, ...]]:
    """The roll's total and what went into it. Nothing is added to a called total."""
    if rolled.called:
        return parse_call(rolled.called).value, ()
    counted = tuple(part for part in parts if part[1])
    return rolled.value + figures.total(counted), counted


def worded(rolled: Rolled, parts: Sequence[Part]) -> str:
    """A roll as it is put to a player, who knows what it needs."""
    total, counted = total_of(rolled, parts)
    return f"a roll of {total} ({rolled.value} on the die)" if counted else f"a roll of {total}"


def attempt(play: Play, trial: Trial) -> Tested:
    purpose = trial.what
    figure = lookup.known(play, trial.who, trial.figure) if trial.figure else 0
    if figure is not None:
        needed, parts = _terms(trial, figure)
        purpose += f", needs {needed - figures.total(parts)} or {'less' if trial.under else 'more'}"
    rolled = play.die(trial.die, trial.who, pool_of(trial.dice), purpose, ("outcome",))
    if rolled.called in ("yes", "no"):
        figure = rolled.called == "yes"
    elif figure is None:
        roll = worded(rolled, _terms(trial, 0)[1])
        against = "" if trial.dc is None else f", before their bonus, at DC {trial.dc}"
        question = f"does {roll}{against} make the {trial.what}?"
        figure = lookup.figure_or_outcome(play, trial.who, trial.figure or "", question)
    if isinstance(figure, bool):
        tested = Tested(who=trial.who, what=trial.what, passed=figure)
    else:
        needed, parts = _terms(trial, figure)
        total, counted = total_of(rolled, parts)
        passed = total <= needed if trial.under else total >= needed
        if trial.extremes and rolled.value in (1, 20):
            passed = rolled.value == 20
        tested = Tested(
            who=trial.who,
            what=trial.what,
            passed=passed,
            natural=None if rolled.called else rolled.value,
            total=total,
            needed=needed,
            under=trial.under,
            parts=counted,
        )
    play.emit(tested)
    return tested


def _terms(trial: Trial, figure: int) -> tuple[int, list[Part]]:
    """The number needed, and what is added to the die."""
    parts = [(label, -amount if trial.under else amount) for label, amount in trial.parts]
    if trial.dc is None:
        return figure - trial.strict, parts
    return trial.dc, [("", figure), *parts]


def saving_throw(
    play: Play,
    who: Id,
    kind: str,
    by: int = 0,
    dc: int | None = None,
    label: str = "",
    *,
    edge: Edge | None = None,
) -> Tested:
    figure = look_up(play.rules.saves, kind, "saving throw")
    tags = ("all", kind)
    parts = [("", by), *figures.parts(play[who], "save", tags)]
    dice = D20[net_edge([edge, *edges_on(play[who], "save", tags)])]
    trial = Trial(who, "save", f"save vs {kind}", figure, parts=parts, dice=dice)
    if play.state.game.ascending:
        trial = trial._replace(what=f"{kind.title()} save", dc=USUAL_DC if dc is None else dc)
    if ban := figures.banned(play[who], "save", tags=tags):
        failed = Tested(
            who=who, what=f"{trial.what} ({figures.source(play[who], ban)})", passed=False
        )
        play.emit(failed)
        return failed
    what = f"{trial.what} ({label})" if label else trial.what
    return attempt(play, trial._replace(what=what, extremes=play.rules.attacks.extreme_saves))


def ability_check(
    play: Play,
    who: Id,
    name: str,
    by: int = 0,
    dc: int | None = None,
    *,
    strict: bool = False,
    edge: Edge | None = None,
) -> Tested:
    """At or under the figure; or, against a DC, d20 and the figure's bonus."""
    parts = [("", by), *(figures.parts(play[who], "dex_checks") if name == "dex" else ())]
    parts += figures.parts(play[who], "checks", ("all", name))
    what = f"{name.replace('_', ' ').capitalize()} check"
    trial = Trial(who, "check", what, name, dc, parts, under=dc is None, strict=strict)
    if net := net_edge([edge, *edges_on(play[who], "checks", ("all", name))]):
        # To roll under, the lower die is the better.
        trial = trial._replace(dice="2d20kh1" if (net == "advantage") != trial.under else "2d20kl1")
    if dc is not None and name in ABILITIES:
        bonus = (lookup.figure(play, who, name) - 10) // 2
        trial = trial._replace(figure=None, parts=[(name, bonus), *parts])
    return attempt(play, trial)


def percent_chance(play: Play, who: Id, what: str, chance: int) -> bool:
    if chance >= 100:
        return True
    return attempt(play, Trial(who, "chance", what, dc=chance, under=True, dice="d100")).passed
