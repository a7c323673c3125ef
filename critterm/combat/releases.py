"""How lasting effects end, and how the needs that end them are met."""

from collections.abc import Callable

from critterm.combat.events import Altered, Relieved
from critterm.combat.lasting import Id, Lasting, Need
from critterm.combat.play import Play


def end(play: Play, who: Id, lasting_id: Id, why: str) -> None:
    """End an effect and all that hangs on it, unless it is already gone."""
    if play[who].lasting(lasting_id):
        play.emit(Relieved(who=who, lasting=lasting_id, why=why))
        for child in children(play, who, lasting_id):
            end(play, who, child.id, "")


def children(play: Play, who: Id, parent: Id) -> list[Lasting]:
    return [lasting for lasting in play[who].lastings if lasting.parent == parent]


def advance(
    play: Play, who: Id, lasting: Lasting, progress: Callable[[Need], Need | None], why: str
) -> None:
    """`progress` gives what is left of each need, or None once it is met."""
    if not play[who].lasting(lasting.id):
        return
    until = tuple(tuple(filter(None, map(progress, needs))) for needs in lasting.until)
    if all(until):
        if until != lasting.until:
            play.emit(Altered(who=who, lasting=lasting.but(until=until)))
    elif lasting.mends:
        play.emit(Altered(who=who, lasting=lasting.but(until=()), why="can now mend"))
    else:
        end(play, who, lasting.id, why)


def meet(play: Play, who: Id, lasting: Lasting, kind: str, why: str) -> None:
    advance(play, who, lasting, lambda need: None if need.kind == kind else need, why)


def meet_all(play: Play, who: Id, kind: str, why: str) -> None:
    for lasting in play[who].lastings:
        if lasting.awaits(kind):
            meet(play, who, lasting, kind, why)


def less(need: Need, points: int) -> Need | None:
    """What is left of a pool or a rest after so many points."""
    return need.but(points=need.points - points) if need.points > points else None


def lessen(play: Play, who: Id, wound: Lasting) -> None:
    """Turn a wound into the lesser one that its cure leaves."""
    assert wound.injury and wound.injury.leaves
    left = wound.injury.leaves
    injury = wound.injury.but(
        grade=left.grade, severity=left.severity, exclusive=left.exclusive, leaves=None
    )
    label = f"{injury.part} {injury.grade}".capitalize()
    lesser = wound.but(injury=injury, label=label, cap=left.cap, until=left.until)
    play.emit(Altered(who=who, lasting=lesser, why="partly healed"))
    for child in children(play, who, wound.id):
        if child.graded:
            end(play, who, child.id, "")
