"""Long waits and rests. The clock jumps from one due time to the next."""

from collections.abc import Iterator
from math import ceil

from critterm.combat import clock, deadlines, figures, hitpoints, lookup, releases, rounds
from critterm.combat.events import Altered, Rested, TimePassed
from critterm.combat.lasting import Id, Lasting
from critterm.combat.play import Play
from critterm.combat.scene import Scene
from critterm.combat.state import Combatant
from critterm.errors import Refusal
from critterm.rules.timing import parse_span


def pass_time(play: Play, seconds: int, *, resting: bool = False, in_bed: bool = False) -> None:
    play.mid_round = False
    for caster in play.state.in_order:
        rounds.finish_casting(play, caster.id)
    clock.aftermath(play)
    start, first_round, length = play.state.clock, play.state.rounds, play.state.game.round_seconds
    rest = _Rest(play, in_bed) if resting else None
    _require_hit_points(play, seconds // length)
    while (now := play.state.clock) < start + seconds:
        into_round = now % length
        waits = [start + seconds - now, *_waits(play, into_round), *(rest.waits() if rest else ())]
        step = max(1, min(waits))
        # Rounds fall on the clock, so that short waits add up to them.
        count = first_round + (now + step) // length - start // length
        round_ended = count > play.state.rounds and (now + step) % length == 0
        play.emit(TimePassed(clock=now + step, rounds=count, during="rest" if rest else "wait"))
        if rest:
            rest.spend(step)
        clock.run_due(play, round_ended=round_ended)
        if round_ended:
            for combatant in filter(clock.is_sinking, play.state.in_order):
                hitpoints.death_save(play, combatant.id)
    if rest:
        rest.finish()


def _waits(play: Play, into_round: int) -> Iterator[int]:
    """Seconds until each thing that will fall due."""
    state = play.state
    for combatant in state.in_order:
        if combatant.dead:
            continue
        if clock.is_sinking(combatant) or any(it.on == "round" for it in combatant.lastings):
            yield state.game.round_seconds - into_round
        for lasting in combatant.lastings:
            if lasting.due is not None:
                yield lasting.due - state.clock
            if ends := lasting.expires:
                yield deadlines.seconds_left(ends, state) - (
                    into_round if ends.clock is None else 0
                )


def _require_hit_points(play: Play, waited: int) -> None:
    """A bleed with no end can only be run for long against known hit points."""
    for combatant in play.state.in_order:
        endless = any(
            it.bleeding and it.on == "round" and not it.expires for it in combatant.lastings
        )
        if endless and combatant.max_hp is None and not combatant.dead and waited > 10:
            lookup.figure(play, combatant.id, "max_hp")
            if play[combatant.id].max_hp is None:
                raise Refusal(f"{combatant.name} is bleeding: bind or cure it first, or set hp")


class _Rest:
    """Natural healing, in whole periods, with the remainder carried to the next rest."""

    def __init__(self, play: Play, in_bed: bool) -> None:
        self.play, self.rule, self.in_bed = play, play.rules.resting, in_bed
        amount, unit = parse_span(self.rule.every)
        self.period = max(
            1, deadlines.seconds_in(play.state, play.roll("", None, amount, ""), unit)
        )
        self.carried = {it.id: it.rested % self.period for it in play.state.in_order}

    def sleepers(self) -> list[Combatant]:
        return [it for it in self.play.state.in_order if it.status not in ("dead", "dying")]

    def waits(self) -> Iterator[int]:
        """Seconds until each wound closes, which may lift a cap."""
        for sleeper in self.sleepers():
            needs = (need for it in sleeper.lastings for needs in it.until for need in needs)
            for need in needs:
                if need.kind == "rest":
                    periods = ceil(need.points / int(need.name or self.rule.wounds))
                    yield periods * self.period - self.carried[sleeper.id]

    def spend(self, seconds: int) -> None:
        for sleeper in self.sleepers():
            periods, self.carried[sleeper.id] = divmod(
                self.carried[sleeper.id] + seconds, self.period
            )
            if periods:
                self._heal(sleeper.id, periods)

    def finish(self) -> None:
        for sleeper in self.sleepers():
            if sleeper.rested != self.carried[sleeper.id]:
                self.play.emit(Rested(who=sleeper.id, seconds=self.carried[sleeper.id]))

    def _heal(self, who: Id, periods: int) -> None:
        play, sleeper = self.play, self.play[who]
        wanting = sleeper.hp < (figures.hp_cap(sleeper) or 0) or sleeper.nonlethal
        if wanting or any(it.awaits("healed") for it in sleeper.lastings):
            scene = Scene.of(play, who)
            if sleeper.max_hp is None:  # a tally is cleared by a full rest, whatever the maximum
                scene.numbers = {"max_hp": str(max(1, -sleeper.hp))}
            each = scene.amount(
                self.rule.hp_in_bed if self.in_bed else self.rule.hp, "amount", "rest"
            )
            hitpoints.heal(play, who, each * periods, cause="rest")
        for lasting in play[who].lastings:
            releases.advance(
                play,
                who,
                lasting,
                lambda need: (
                    releases.less(need, periods * int(need.name or self.rule.wounds))
                    if need.kind == "rest"
                    else need
                ),
                "healed",
            )
        rate = self.rule.ability_in_bed if self.in_bed else self.rule.ability
        self._mend(
            who, [it for it in play[who].lastings if it.mends and not it.until], rate * periods
        )

    def _mend(self, who: Id, losses: list[Lasting], points: int) -> None:
        """Each ability score gets back so many points, oldest loss first."""
        spent: dict[str, int] = {}
        for lasting in losses:
            left = []
            for modifier in lasting.modifiers:
                back = min(-modifier.by, points - spent.get(modifier.stat, 0))
                spent[modifier.stat] = spent.get(modifier.stat, 0) + back
                if modifier.by + back:
                    left.append(modifier.but(by=modifier.by + back))
            if not left:
                releases.end(self.play, who, lasting.id, "healed")
            elif tuple(left) != lasting.modifiers:
                self.play.emit(Altered(who=who, lasting=lasting.but(modifiers=tuple(left))))
