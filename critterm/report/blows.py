"""Attacks: a line for a miss or a plain hit, a few for a critical, and a summary for a group's."""

from collections.abc import Sequence
from typing import NamedTuple

from critterm.combat import events as e
from critterm.report import clauses
from critterm.report.beats import Beat
from critterm.report.lines import Line, Span, joined, line, plain
from critterm.report.passages import grouped, happenings, packed, sentences
from critterm.report.phrases import dice_words, name_list, name_of, named, parts_words

_ROLLS = (e.Attacked, e.Triggered, e.RowRolled, e.Tested)
_HOW = {"helpless": "helpless, no roll needed", "kept": "kept as played"}


class Blow(NamedTuple):
    opening: Beat
    """The attack roll, or a critical or fumble that the DM called for outright."""
    rest: list[Beat]

    @property
    def trigger(self) -> e.Triggered | None:
        events = (beat.event for beat in (self.opening, *self.rest))
        return next((event for event in events if isinstance(event, e.Triggered)), None)

    @property
    def attack(self) -> e.Attacked | None:
        return self.opening.event if isinstance(self.opening.event, e.Attacked) else None

    @property
    def is_plain(self) -> bool:
        rolls = (e.Attacked, e.Triggered, e.RowRolled)
        return bool(self.attack) and not any(isinstance(b.event, rolls) for b in self.rest)


def action(beats: Sequence[Beat]) -> list[Line]:
    """Whatever happened between turns, attacks or not."""
    prelude: list[Beat] = []
    blows: list[Blow] = []
    for beat in beats:
        event = beat.event
        swings = isinstance(event, e.Attacked) and event.how != "confirm"
        called = isinstance(event, e.Triggered) and event.kind != "failed_save" and not blows
        if swings or called:
            blows.append(Blow(beat, []))
        else:
            (blows[-1].rest if blows else prelude).append(beat)
    lines = happenings(prelude)
    if len({blow.opening.who for blow in blows}) < 2:
        return lines + [told for blow in blows for told in _in_full(blow)]
    for volley in grouped(blows, lambda blow: getattr(blow.opening.event, "target", "")).values():
        lines += _volley(volley)
    return lines


def _roll(attack: e.Attacked, beat: Beat) -> Line:
    others, own = clauses.split_roll(beat.dice, ("hit", "confirm"))
    roll = clauses.arithmetic(own, attack.parts, attack.total)
    roll = joined(" ", (roll, Span(attack.edge or "", "dim")))
    if attack.how == "confirm":
        outcome = Span("hits" if attack.hit else "misses", "dim")
        if plain(dice_words(own)) in ("called yes", "called no"):
            return joined(", ", (others, line("confirm ", outcome, Span("*", "die"))))
        total = f" = {attack.total}" if attack.total is not None and attack.parts else ""
        return joined(
            ", ", (others, joined(" ", ("confirm", line(dice_words(own), total), outcome)))
        )
    needed = "" if attack.needed is None else f"needs {attack.needed}"
    return joined(", ", (others, roll, needed, _HOW.get(attack.how, "")))


def _headline(blow: Blow) -> Line:
    state, attack, trigger = blow.opening.before, blow.attack, blow.trigger
    target = getattr(blow.opening.event, "target", None)
    if not attack and target == blow.opening.who and trigger and trigger.kind == "fumble":
        target = None  # a fumble that was called for with no opponent
    if trigger and trigger.kind == "critical":
        verb = Span("crits", "critical")
    elif trigger and trigger.kind == "fumble":
        verb = Span("fumbles against" if target else "fumbles", "critical")
    else:
        verb = Span("hits", "bad") if attack and attack.hit else Span("misses", "dim")
    weapon = f"with {attack.weapon}" if attack and attack.weapon != "attack" else ""
    whom = named(state, target) if target else ""
    return joined(" ", (named(state, blow.opening.who), verb, whom, weapon))


def _in_full(blow: Blow) -> list[Line]:
    attack, trigger, rest = blow.attack, blow.trigger, list(blow.rest)
    fumbled = trigger and trigger.kind == "fumble"
    subject = blow.opening.who if fumbled else getattr(blow.opening.event, "target", None)
    rolls = [_roll(attack, blow.opening) if attack else dice_words(blow.opening.dice)]
    # The rolls that decide what kind of blow it is all go on its first line.
    for beat in blow.rest:
        event = beat.event
        if isinstance(event, e.Attacked):
            rolls.append(_roll(event, beat))
        elif isinstance(event, e.Triggered) and event is trigger:
            rolls.append(clauses.split_roll(beat.dice, ("",))[0])
        elif isinstance(event, _ROLLS) and beat is rest[0] and beat.who == subject:
            rolls.append(clauses.clause(beat))
        else:
            continue
        rest.remove(beat)
    first = joined(": ", (_headline(blow), joined(", ", rolls)))
    told = sentences(rest, subject)
    if blow.is_plain and rest and isinstance(rest[0].event, e.Damaged):
        return packed([line(first, "; ", told[0]), *told[1:]])
    return packed([first, *told])


def _volley(blows: Sequence[Blow]) -> list[Line]:
    """Several attackers on one target: each critical and fumble in full, then the rest summed."""
    plain_blows = [blow for blow in blows if blow.is_plain]
    if len(plain_blows) < 2:
        return [told for blow in blows for told in _in_full(blow)]
    lines = [told for blow in blows if not blow.is_plain for told in _in_full(blow)]
    attacks = [(blow.attack, blow.opening) for blow in plain_blows if blow.attack]
    state, target = blows[0].opening.before, attacks[0][0].target
    hits = sum(attack.hit for attack, _ in attacks)
    rest = [beat for blow in plain_blows for beat in blow.rest]
    harm = [beat for beat in rest if isinstance(beat.event, e.Damaged) and beat.who == target]
    attackers = name_list(name_of(beat.before, beat.who) for _, beat in attacks)
    outcome = (Span(f"{hits} of {len(attacks)} hit", "bad" if hits else "dim"), _d20s(attacks))
    summary = line(Span(attackers, "name"), " on ", named(state, target), ": ")
    summary = line(summary, joined(", ", outcome))
    told = sentences([beat for beat in rest if not any(beat is it for it in harm)], target)
    if harm:
        whole = [b for blow in blows for b in (blow.opening, *blow.rest) if b.who == target]
        change = line("in all " * bool(lines), clauses.hp_change(whole))
        told.insert(
            0, joined(", ", (clauses.damage_dealt(harm), clauses.hp_change(whole) and change))
        )
    return lines + packed([summary, *told])


def _d20s(attacks: Sequence[tuple[e.Attacked, Beat]]) -> Line:
    """`d20 4 17 9 +1 bless, needs 17`, once for each set of attackers with the same odds."""
    told = []
    odds = grouped(attacks, lambda it: (it[0].parts, it[0].needed, it[0].edge, it[0].how))
    for (parts, needed, edge, how), alike in odds.items():
        dice = dice_words(die for _, beat in alike for die in beat.dice)
        rolls = line(dice, Span(parts_words(parts), "dim"))
        needs = "" if needed is None else f"needs {needed}"
        told.append(joined(", ", (rolls, edge or "", needs, _HOW.get(how, ""))))
    return joined("; ", told)
