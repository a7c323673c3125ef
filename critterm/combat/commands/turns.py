"""Commands that start a fight and move the turn."""

from typing import Literal

from critterm.combat import afflictions, figures, initiative, rounds
from critterm.combat.attacks import exert
from critterm.combat.command import Command
from critterm.combat.events import Cast, Delayed, FightBegan, InitiativeSet
from critterm.combat.lasting import Deadline, Id
from critterm.combat.play import Play
from critterm.combat.scene import Scene
from critterm.combat.state import Casting
from critterm.errors import Refusal
from critterm.model import Text
from critterm.rules import effects as fx


def _require_fight(play: Play) -> None:
    if not play.state.round:
        raise Refusal("no fight is on; start one with `start`")


def _active(play: Play) -> Id:
    _require_fight(play)
    if play.state.active is None:
        raise Refusal("it is nobody's turn")
    return play.state.active


class Start(Command, verb="start"):
    def decide(self, play: Play) -> None:
        if play.state.round:
            raise Refusal("a fight is already on; `end` closes it")
        if all(map(figures.is_passed_over, play.state.in_order)):
            raise Refusal("there is nobody to fight; add someone first")
        play.emit(FightBegan(number=play.state.fights + 1))
        rounds.begin_round(play)
        rounds.seat_in_round(play)


class Next(Command, verb="next", acts=True):
    whole: Literal["group", "side"] | None = None
    """Pass the turns of the rest of the active combatant's group or side too."""

    def decide(self, play: Play) -> None:
        _require_fight(play)
        if active := play.state.active:
            rounds.end_turn(play, active)
            if shared := self.whole and getattr(play[active], self.whole):
                done = set(play.state.done)
                for other in play.state.in_order:
                    # A caster's spell waits for its own place in the round.
                    waits = other.id in done or other.casting
                    if not waits and getattr(other, self.whole or "") == shared:
                        rounds.pass_over(play, other.id)
        rounds.seat_next(play)


class SetInitiative(Command, verb="init"):
    targets: tuple[Id, ...]
    value: int | None = None

    def decide(self, play: Play) -> None:
        targets = play.present(self.targets)
        if self.value is None:
            initiative.roll_for(play, targets)
        else:
            for who in targets:
                play.emit(InitiativeSet(who=who, init=self.value, shift=play[who].shift))
        initiative.sort(play)
        rounds.reseat_opening(play)


class Reorder(Command, verb="move"):
    who: Id
    other: Id
    after: bool = False

    def decide(self, play: Play) -> None:
        initiative.put_beside(play, play[self.who].id, self.other, after=self.after, for_good=True)
        rounds.reseat_opening(play)


class Delay(Command, verb="delay", acts=True):
    after: Id | None = None
    """By default, the last who has yet to act."""

    def decide(self, play: Play) -> None:
        who, state = _active(play), play.state
        waiting = [
            it.id
            for it in state.in_order
            if it.id != who and it.id not in state.done and not figures.is_passed_over(it)
        ]
        if self.after and self.after not in waiting:
            raise Refusal(f"{play[self.after].name} has no turn still to come this round")
        if not waiting:
            raise Refusal(f"{play[who].name} is already the last to act this round")
        play.emit(Delayed(who=who))
        for_good = play.rules.turns.lasting_delay
        initiative.put_beside(play, who, self.after or waiting[-1], after=True, for_good=for_good)
        rounds.seat_next(play)


class StepIn(Command, verb="act", acts=True):
    who: Id

    def decide(self, play: Play) -> None:
        active, name = _active(play), play[self.who].name
        if self.who == active or self.who in play.state.done:
            raise Refusal(f"{name} has no turn still to come this round")
        for_good = play.rules.turns.lasting_delay
        initiative.put_beside(play, self.who, active, after=False, for_good=for_good)
        rounds.begin_turn(play, self.who)


class Surprise(Command, verb="surprise"):
    """They lose this round, or the first if the fight has not started."""

    targets: tuple[Id, ...]

    def decide(self, play: Play) -> None:
        surprised = fx.Condition(condition="surprised", lasts="this round")
        for who in play.present(self.targets):
            ends = Deadline(rounds=play.state.rounds + 1)
            afflictions.condition(Scene.of(play, who), surprised, expires=ends)


class CastSpell(Command, verb="cast"):
    who: Id
    spell: Text
    time: int = 0

    def decide(self, play: Play) -> None:
        caster, state = play[self.who], play.state
        if why := figures.hindrance(caster, "cast", "speak"):
            play.tell("warning", f"should not be able to cast ({why})", self.who)
        casting, acting = (
            Casting(spell=self.spell, time=self.time, secret=play.secret),
            self.who == state.active,
        )
        at_once = not self.time and (acting or not state.round)
        if at_once:
            play.close_opening()
        play.emit(Cast(who=self.who, casting=casting, stage="done" if at_once else "begun"))
        exert(play, self.who)
        if not at_once and state.round and self.who not in state.done:
            declared = initiative.later(state, caster.casting.time if caster.casting else 0)
            shift = caster.shift - declared + initiative.later(state, self.time)
            initiative.assign(play, self.who, caster.init, shift)
            initiative.sort(play)
            if acting:
                rounds.seat_next(play)
