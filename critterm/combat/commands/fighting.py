"""Commands for the fighting itself: attacks, damage, saving throws, conditions and morale."""

from dataclasses import replace
from itertools import cycle
from typing import Literal

from critterm.combat import afflictions, attacks, deadlines, figures, hitpoints, trials
from critterm.combat.blows import Blow, Throw
from critterm.combat.command import Command
from critterm.combat.events import Edited, Tested
from critterm.combat.interpreter import run
from critterm.combat.lasting import Id
from critterm.combat.play import FOR_ALL, Play
from critterm.combat.scene import Scene
from critterm.combat.sheet import Notation, Weapon
from critterm.combat.to_hit import Swing
from critterm.errors import Refusal
from critterm.model import Model, Text
from critterm.rules import effects as fx
from critterm.rules.timing import PERMANENT, Duration


class Attack(Command, verb="attack", acts=True):
    attackers: tuple[Id, ...]
    targets: tuple[Id, ...] = ()
    """With none, each goes for the target that it had."""
    weapon: Text | None = None
    bonus: int = 0
    situations: tuple[Text, ...] = ()
    once: bool = False
    """Only the first attack of a routine."""

    def decide(self, play: Play) -> None:
        attackers, targets = play.present(self.attackers), play.present(self.targets)
        if len(attackers) == 1:
            self._alone(play, attackers[0], targets)
        else:
            self._together(play, [who for who in attackers if not play[who].dead], targets)

    def _alone(self, play: Play, who: Id, targets: list[Id]) -> None:
        """One attacker is the DM's word against the rules, so it is warned of and goes ahead."""
        targets = targets or _remembered(play, who)
        if not targets:
            raise Refusal(f"{play[who].name} has no target standing; name one")
        planned = self._swings(play, who)
        obstacles = [attacks.obstacle(play, swing) for swing in planned]
        allowed = [swing for swing, why in zip(planned, obstacles, strict=True) if not why]
        for why in dict.fromkeys(filter(None, obstacles)):
            words = "loses an attack" if allowed else "should not be able to attack"
            play.tell("warning", f"{words} ({why})", who)
        chosen = allowed or planned
        if len(chosen) == 1:
            chosen = chosen * len(targets)
        for spared in targets[len(chosen) :]:
            play.tell("warning", f"has no attack left for {play[spared].name}", who)
        self._strike(play, chosen, targets, insist=not allowed)

    def _together(self, play: Play, attackers: list[Id], targets: list[Id]) -> None:
        """A group's attacks are spread over the targets, and those who cannot attack stay out."""
        known = dict.fromkeys(play[who].target or "" for who in attackers)
        standing, turn = _standing(play, targets or list(known)), 0
        for who in attackers:
            planned = self._swings(play, who)
            allowed = [swing for swing in planned if not attacks.obstacle(play, swing)]
            # One whose own target has fallen joins in on the group's others.
            own = [] if targets else _remembered(play, who)
            choices = own or (_standing(play, standing) if standing else targets)
            if not allowed:
                play.tell("warning", f"cannot attack ({attacks.obstacle(play, planned[0])})", who)
            elif not choices:
                play.tell("warning", "has no target standing", who)
            else:
                self._strike(play, allowed, [choices[turn % len(choices)]], insist=False)
                turn += 1
        if not turn:
            raise Refusal("none of them can attack a target that is standing; name one")

    def _swings(self, play: Play, who: Id) -> list[Swing]:
        swings = list(attacks.swings(play, who, self.weapon))[: 1 if self.once else None]
        return [replace(it, bonus=self.bonus, situations=self.situations) for it in swings]

    def _strike(self, play: Play, swings: list[Swing], targets: list[Id], *, insist: bool) -> None:
        """Swings stop when a fumble forbids them, and pass by a target who has just fallen."""
        who, held = swings[0].attacker, 0
        standing = _standing(play, targets)
        for swing, target in zip(swings, cycle(targets)):
            if target in standing and not _standing(play, [target]):
                target = next(iter(_standing(play, targets)), "")
            if target and (insist or not attacks.obstacle(play, swing)):
                attacks.attack(play, swing, target)
            held += not target
        if held:
            play.tell("reminder", f"has {held} more to make, and no target standing", who)
        for word in self.situations:
            run(Scene.of(play, who, label=word), play.rules.attacks.situation_effects.get(word, ()))
        attacks.exert(play, who)


def _standing(play: Play, ids: list[Id]) -> list[Id]:
    here = (play.state.combatants.get(who) for who in ids)
    up = (it for it in here if it and it.status not in figures.UNCONSCIOUS and not it.benched)
    return [it.id for it in up if "fled" not in it.conditions]


def _remembered(play: Play, who: Id) -> list[Id]:
    return _standing(play, [play[who].target or ""])


class Target(Command, verb="target"):
    attackers: tuple[Id, ...]
    targets: tuple[Id, ...]

    def decide(self, play: Play) -> None:
        living = [who for who in play.present(self.attackers) if not play[who].dead]
        for who, target in zip(living, cycle(play.present(self.targets))):
            play.emit(Edited(who=who, summary=f"targets {play[target].name}", target=target))


class ForceTrigger(Command, verb="trigger", acts=True):
    """A critical or a fumble with no attack roll."""

    kind: Literal["critical", "fumble"]
    attacker: Id
    target: Id | None = None
    weapon: Text | None = None

    def decide(self, play: Play) -> None:
        critical = self.kind == "critical"
        trigger = play.rules.critical if critical else play.rules.fumble
        if trigger is None:
            raise Refusal(f"{play.state.rules} has no {self.kind} rules")
        target = self.target or next(iter(_remembered(play, self.attacker)), self.attacker)
        swing = next(attacks.swings(play, self.attacker, self.weapon))
        blow = attacks.blow_of(play, swing, play[target].id)
        blow.came_from(20 if critical else 1)
        blow.dealt = None if critical else 0
        scene = Scene.of(play, target if critical else self.attacker, blow)
        attacks.suffer(scene, self.kind, trigger)
        run(scene, trigger.always)
        scene.land()
        if blow.extra_attacks and not play[target].dead:
            attacks.attack(play, swing, target)


class DealDamage(Command, verb="damage", acts=True):
    """One roll for all. It is credited to the active combatant unless `by` says otherwise."""

    targets: tuple[Id, ...]
    amount: Notation
    kind: Text | None = None
    halved: tuple[Id, ...] = ()
    by: Id | None = None
    nonlethal: bool = False

    def decide(self, play: Play) -> None:
        by = play.credited(self.by)
        amount = _amount(play, by, self.amount)
        for who in play.present(dict.fromkeys((*self.targets, *self.halved))):
            _deal(
                play, who, amount, by, self.kind, half=who in self.halved, nonlethal=self.nonlethal
            )


def _deal(
    play: Play,
    who: Id,
    amount: int,
    by: Id | None,
    kind: str | None,
    *,
    half: bool,
    nonlethal: bool = False,
) -> None:
    taken, working = (
        (max(amount // 2, min(amount, 1)), f"{amount} halved") if half else (amount, "")
    )
    credit = None if by == who else by
    hitpoints.hurt(play, who, taken, by=credit, working=working, kind=kind, nonlethal=nonlethal)


def _amount(play: Play, who: Id | None, notation: str) -> int:
    return max(0, play.roll("damage", who, notation, "damage", FOR_ALL))


class Affliction(Model):
    """A condition as the DM gives it."""

    name: Text
    lasts: Duration | None = None
    turn_of: Id | None = None
    edge: Literal["start", "end"] = "start"
    effects: fx.Effects = ()

    def apply(self, play: Play, targets: list[Id]) -> None:
        """One roll of the duration serves all."""
        if not targets:
            return
        rules, ends = play.rules, {}
        if self.turn_of:
            ends["expires"] = deadlines.next_turn_of(play.state, play[self.turn_of].id, self.edge)
        elif self.lasts:
            ends["expires"] = afflictions.deadline(
                Scene.of(play, targets[0]), self.lasts, self.name, FOR_ALL
            )
        rule = rules.conditions.get(rules.condition_names.get(self.name.casefold(), ""))
        open_ended = not ends and rule is not None and bool(rule.until)
        effect = fx.Condition(condition=self.name, lasts=None if open_ended else PERMANENT)
        for who in targets:
            run(*afflictions.condition(Scene.of(play, who), effect, self.effects, **ends))


class Afflict(Command, verb="condition", acts=True):
    targets: tuple[Id, ...]
    condition: Affliction

    def decide(self, play: Play) -> None:
        self.condition.apply(play, _living(play, self.targets))


def _living(play: Play, ids: tuple[Id, ...]) -> list[Id]:
    present = play.present(ids)
    living = [who for who in present if not play[who].dead]
    if not living:
        raise Refusal(f"{play[present[0]].name} is dead")
    return living


class SavingThrow(Command, verb="save", acts=True):
    """Everyone saves, and those who fail take the damage or the condition."""

    targets: tuple[Id, ...]
    kind: Text
    bonus: int = 0
    dc: int | None = None
    edge: fx.Edge | None = None
    amount: Notation | None = None
    damage_type: Text | None = None
    half: bool = False
    by: Id | None = None
    condition: Affliction | None = None

    def decide(self, play: Play) -> None:
        if play.state.game.ascending and self.dc is None:
            raise Refusal("give the save's DC, as in dc=15")
        targets, by = _living(play, self.targets), play.credited(self.by)
        saves = [
            trials.saving_throw(play, who, self.kind, self.bonus, self.dc, edge=self.edge)
            for who in targets
        ]
        hit = [save for save in saves if self.half or not save.passed]
        amount = _amount(play, by, self.amount) if self.amount and hit else None
        for save in hit:
            if not save.passed:
                self._suffer(play, save, by, amount)
            elif amount is not None:
                _deal(play, save.who, amount, by, self.damage_type or self.kind, half=True)
        if self.condition:
            failed = [save.who for save in saves if not save.passed and not play[save.who].dead]
            self.condition.apply(play, failed)

    def _suffer(self, play: Play, save: Tested, by: Id | None, amount: int | None) -> None:
        """A failed save can be a critical of its own, where the ruleset says so."""
        weapon = Weapon(dmg=self.amount or "0", type=self.damage_type or self.kind)
        blow = Blow(None if by == save.who else by, save.who, weapon, {"all", "spell"})
        blow.thrown = Throw(amount or 0, called=True)
        blow.came_from(save.natural, save.total, save.needed)
        if amount is None:
            blow.dealt = 0
            blow.tags.add("harmless")
        scene = Scene.of(play, save.who, blow)
        if save.total is not None:
            attacks.try_trigger(scene, "failed_save", play.rules.failed_save, None)
        scene.land()


class Check(Command, verb="check"):
    targets: tuple[Id, ...]
    ability: Text
    bonus: int = 0
    edge: fx.Edge | None = None
    dc: int | None = None

    def decide(self, play: Play) -> None:
        if play.state.game.ascending and self.dc is None:
            raise Refusal("give the check's DC, as in dc=15")
        for who in _living(play, self.targets):
            trials.ability_check(play, who, self.ability, self.bonus, self.dc, edge=self.edge)


class Morale(Command, verb="morale"):
    """Each checks, and those who fail flee. With `together`, the first one's roll serves all."""

    targets: tuple[Id, ...]
    bonus: int = 0
    together: bool = False

    def decide(self, play: Play) -> None:
        able = [who for who in play.present(self.targets) if not figures.fate(play[who])]
        if not able:
            raise Refusal("none of them is still in the fight")
        if self.together:
            broken = [] if self._holds(play, able[0]) else able
        else:
            broken = [who for who in able if not self._holds(play, who)]
        Affliction(name="fled").apply(play, broken)

    def _holds(self, play: Play, who: Id) -> bool:
        parts = [("", self.bonus), *figures.parts(play[who], "morale")]
        dice = play.rules.turns.morale
        trial = trials.Trial(who, "morale", "morale", "morale", parts=parts, under=True, dice=dice)
        return trials.attempt(play, trial).passed
