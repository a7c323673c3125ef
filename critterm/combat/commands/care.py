"""Commands that heal, mend and edit wounds by hand."""

from critterm.combat import figures, healing, hitpoints, releases
from critterm.combat.command import Command
from critterm.combat.events import Altered, Edited, Healed
from critterm.combat.interpreter import run
from critterm.combat.lasting import Id, Lasting
from critterm.combat.play import FOR_ALL, Play
from critterm.combat.scene import Scene
from critterm.combat.sheet import Notation
from critterm.errors import Refusal
from critterm.model import Text
from critterm.rules import effects as fx
from critterm.rules.ruleset import Cure, look_up

PROSTHESIS_STEP = 25

ACTION_WORDS = {
    "stand": ("is not on the ground", "stands up"),
    "pickup": ("has dropped nothing", "picked up"),
    "free": ("has nothing stuck", "freed"),
    "fix": ("has nothing to set right", "set right"),
    "pull": ("has nothing lodged", "pulled out"),
    "repair": ("has nothing to repair", "repaired"),
}
"""For each action: why it is refused, and what it does."""


class Heal(Command, verb="heal", acts=True):
    """Hit points only, one roll for all."""

    targets: tuple[Id, ...]
    amount: Notation

    def decide(self, play: Play) -> None:
        targets, by = play.present(self.targets), play.state.active
        amount = play.roll("amount", by or targets[0], self.amount, "healing", FOR_ALL)
        for who in targets:
            hitpoints.heal(play, who, amount, by=by)


class GrantTemporary(Command, verb="temp"):
    """Temporary hit points never add up: the higher figure stays, and 0 takes them away."""

    targets: tuple[Id, ...]
    amount: Notation

    def decide(self, play: Play) -> None:
        for who in play.present(self.targets):
            amount = max(0, play.roll("amount", who, self.amount, "temporary hit points"))
            amount = amount and max(amount, play[who].temp_hp)
            play.emit(Edited(who=who, summary=f"has {amount} temporary hp", temp_hp=amount))


class CastCure(Command, verb="cure", acts=True):
    targets: tuple[Id, ...]
    spell: Text | None = None
    dice: Notation | None = None
    """For a potion or any other source."""
    wound: Id | None = None
    by: Id | None = None

    def decide(self, play: Play) -> None:
        if self.spell:
            cure = look_up(play.rules.cures, self.spell, "cure")
        else:
            cure = Cure(title=f"cure {self.dice}", dice=self.dice)
        by = play.credited(self.by)
        for who in play.present(self.targets):
            healing.cast_cure(play, who, self.spell or "", cure, self.wound, by)


class Bind(Command, verb="bind", acts=True):
    who: Id
    by: Id | None = None
    """By default the active combatant, or outside a fight the patient."""
    trained: bool = False

    def decide(self, play: Play) -> None:
        helper = play[self.by or play.state.active or self.who]
        trained = self.trained or helper.sheet.healing is not None
        healing.bind(play, self.who, helper.id, trained=trained)


class Perform(Command, verb="perform", acts=True):
    targets: tuple[Id, ...]
    action: Text

    def decide(self, play: Play) -> None:
        refusal, done = look_up(ACTION_WORDS, self.action, "action")
        targets = play.present(self.targets)
        waiting = [(who, it) for who in targets for it in play[who].lastings if self._ends(it)]
        if not waiting:
            raise Refusal(f"{play[targets[0]].name} {refusal}")
        for who, lasting in waiting:
            if self.action == "stand" and (why := figures.hindrance(play[who], "stand")):
                play.tell("warning", f"should not be able to stand ({why})", who)
            if lasting.awaits(self.action):
                healing.perform(play, who, lasting, self.action, done, who)
            else:
                releases.end(play, who, lasting.id, done)

    def _ends(self, lasting: Lasting) -> bool:
        timed_fall = self.action == "stand" and lasting.condition == "prone"
        return timed_fall or lasting.awaits(self.action)


class Kill(Command, verb="kill"):
    targets: tuple[Id, ...]

    def decide(self, play: Play) -> None:
        living = [who for who in play.present(self.targets) if not play[who].dead]
        if not living:
            raise Refusal("they are already dead")
        for who in living:
            hitpoints.set_status(play, who, "dead", play.state.active)


class Raise(Command, verb="raise"):
    """Back at 1 hit point. Wounds stay; bleeding, timers and passing conditions do not."""

    who: Id

    def decide(self, play: Play) -> None:
        body = play[self.who]
        if not body.dead:
            raise Refusal(f"{body.name} is not dead")
        for lasting in body.lastings:
            passing = (lasting.condition or lasting.expires) and not (
                lasting.parent or lasting.injury
            )
            if passing or (lasting.on and lasting.on != "aftermath"):
                releases.end(play, body.id, lasting.id, "")
        hp = None if body.max_hp is None else 1
        play.emit(Edited(who=body.id, summary="is raised from the dead", hp=hp))
        if body.nonlethal:
            play.emit(Healed(who=body.id, amount=0, hp=play[body.id].hp))
        hitpoints.set_status(play, body.id, "up")


class Apply(Command, verb="effect"):
    """Any effects that a table row could have, wounds included."""

    targets: tuple[Id, ...]
    effects: fx.Effects

    def decide(self, play: Play) -> None:
        held = (
            it
            for top in fx.walk(self.effects)
            if isinstance(top, fx.After | fx.On)
            for it in fx.walk(top.do)
        )
        if any(isinstance(it, fx.Roll | fx.Use) for it in held):
            raise Refusal("after and on cannot hold roll or use, as a save never refers to a table")
        for who in play.present(self.targets):
            run(Scene.of(play, who, label="By hand"), self.effects)
        if not play.events:
            raise Refusal("that changes nothing")


class Clear(Command, verb="clear"):
    lastings: tuple[tuple[Id, Id, Text], ...]
    """Each is a combatant, one of its effects and that effect's label."""

    def decide(self, play: Play) -> None:
        for who, lasting_id, label in self.lastings:
            owned = play[who].lastings if who in play.state.combatants else ()
            alike = [it for it in owned if it.label == label]
            # An amendment may have given the id to another effect.
            found = next((it for it in alike if it.id == lasting_id), None)
            if found := found or (alike[0] if alike and label else None):
                releases.end(play, who, found.id, "cleared")
        if not play.events:
            raise Refusal("what it cleared is gone")


class Regrade(Command, verb="rewound"):
    """Give a wound another grade, keeping the penalties that its row gave."""

    who: Id
    wound: Id
    grade: Text

    def decide(self, play: Play) -> None:
        old = _wound(play, self.who, self.wound)
        assert old.injury
        scene = Scene.within(play, self.who, old)
        run(scene, (fx.Wound(wound=old.injury.part, grade=self.grade),))
        for child in releases.children(play, self.who, old.id):
            if not child.graded:
                play.emit(Altered(who=self.who, lasting=child.but(parent=scene.spot.wound)))
        releases.end(play, self.who, old.id, "replaced")


class FitProsthesis(Command, verb="prosthesis"):
    """It lifts the wound's cap a step and ends its row's penalties. The part stays lost."""

    who: Id
    wound: Id

    def decide(self, play: Play) -> None:
        wound = _wound(play, self.who, self.wound)
        assert wound.injury
        cap = (wound.cap or 100) + PROSTHESIS_STEP
        fitted = wound.but(injury=wound.injury.but(prosthesis=True), cap=cap if cap < 100 else None)
        play.emit(Altered(who=self.who, lasting=fitted, why="prosthesis fitted"))
        for child in releases.children(play, self.who, wound.id):
            if not child.graded:
                releases.end(play, self.who, child.id, "")


def _wound(play: Play, who: Id, wound: Id) -> Lasting:
    found = play[who].lasting(wound)
    if found is None or found.injury is None:
        raise Refusal("that wound is gone")
    return found
