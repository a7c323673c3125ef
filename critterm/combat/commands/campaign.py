"""Commands for between fights, and for the record."""

from critterm.combat import clock, deadlines, downtime, initiative, releases
from critterm.combat.command import Command
from critterm.combat.commands.roster import defeat_of
from critterm.combat.events import Awarded, Cast, Edited, FightEnded, Left, Totalled
from critterm.combat.lasting import Id
from critterm.combat.play import Play
from critterm.combat.rounds import hand_on_deadlines
from critterm.combat.state import Combatant
from critterm.errors import Refusal
from critterm.model import Text
from critterm.rules.timing import SECONDS, Duration, parse_span

MAX_WAIT_YEARS = 1000


class End(Command, verb="end"):
    """Close the fight, share out experience and clear the foes."""

    keep: tuple[Id, ...] = ()
    xp: int | None = None
    """In place of the foes' own total."""

    def decide(self, play: Play) -> None:
        state = play.state
        foes = [it for it in state.in_order if it.is_foe and not it.benched]
        if not (state.round or state.order):
            raise Refusal("there is no fight to end")
        defeated = (*state.cleared, *filter(None, map(defeat_of, foes)))
        total = sum(it.xp for it in defeated) if self.xp is None else self.xp
        play.emit(FightEnded(rounds=state.round, defeated=defeated, xp=total))
        play.mid_round = False
        sharers = [it for it in state.in_order if it.pc and not (it.benched or it.dead)]
        for sharer in sharers if total else ():
            _award(play, sharer.id, total // len(sharers))

        for captive in (it for it in foes if it.id in self.keep and it.sheet.xp and defeat_of(it)):
            spent = captive.sheet.but(xp=0)
            play.emit(Edited(who=captive.id, summary="is kept, its XP given", sheet=spent))
        leaving = [it.id for it in foes if it.id not in self.keep]
        hand_on_deadlines(play, set(leaving))
        for who in leaving:
            play.emit(Left(who=who))
        for combatant in play.state.in_order:
            _stand_down(play, combatant, fought=state.round > 0)
        clock.aftermath(play)
        for combatant in play.state.in_order:
            _warn_of_danger(play, combatant)


def _stand_down(play: Play, combatant: Combatant, *, fought: bool) -> None:
    who = combatant.id
    initiative.assign(play, who, None)
    if combatant.casting:
        play.emit(Cast(who=who, casting=combatant.casting, stage="lost"))
    releases.meet_all(play, who, "end", "ends")
    for lasting in combatant.lastings:
        if lasting.bleeding and lasting.bleeding.helper:
            releases.end(play, who, lasting.id, "bound")
        # What only cost the rest of the last round must not carry into the next fight.
        ends = lasting.expires
        this_round = ends and ends.rounds is not None and ends.rounds <= play.state.rounds + 1
        if (fought and this_round and not lasting.on) or lasting.condition == "binding":
            releases.end(play, who, lasting.id, "")


def _warn_of_danger(play: Play, combatant: Combatant) -> None:
    dangers = [it.label for it in combatant.lastings if it.bleeding or it.on == "expiry"]
    if combatant.status == "dying":
        play.tell("warning", "is dying", combatant.id)
    if dangers and not combatant.dead:
        play.tell("warning", f"still has {', '.join(dict.fromkeys(dangers))}", combatant.id)


class Award(Command, verb="xp"):
    targets: tuple[Id, ...]
    xp: int

    def decide(self, play: Play) -> None:
        for who in play.present(self.targets):
            _award(play, who, self.xp)


def _award(play: Play, who: Id, xp: int) -> None:
    play.emit(Awarded(who=who, xp=xp, total=play[who].earned_xp + xp))


class Wait(Command, verb="wait", acts=True):
    duration: Duration
    resting: bool = False
    in_bed: bool = False

    def decide(self, play: Play) -> None:
        amount, unit = parse_span(self.duration)
        seconds = deadlines.seconds_in(
            play.state, play.roll("duration", None, amount, "time"), unit
        )
        if not 0 < seconds <= MAX_WAIT_YEARS * SECONDS["year"]:
            raise Refusal(f"time must pass by more than nothing and at most {MAX_WAIT_YEARS} years")
        if self.resting and play.state.round:
            play.tell("warning", "The fight is still on; `end` closes it")
        downtime.pass_time(play, seconds, resting=self.resting, in_bed=self.in_bed)


class RollDice(Command, verb="roll"):
    notation: Text
    label: Text = ""

    def decide(self, play: Play) -> None:
        total = play.roll("roll", None, self.notation, self.label or "the roll")
        play.emit(Totalled(notation=f"{self.notation} {self.label}".strip(), total=total))


class Note(Command, verb="note"):
    text: Text

    def decide(self, play: Play) -> None:
        play.tell("note", self.text)
