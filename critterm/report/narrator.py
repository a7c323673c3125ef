"""The one wording of a command's events, for the screen and every export."""

from collections.abc import Callable, Sequence

from critterm.combat import events as e
from critterm.combat.answers import Answer
from critterm.combat.state import Combatant, State
from critterm.journal.records import Entry
from critterm.report import blows, clauses, passages, roster
from critterm.report.beats import Beat, beats_of
from critterm.report.card import read_aloud, turn_brief
from critterm.report.lines import Line, Span, joined, line
from critterm.report.phrases import bracketed, named, named_dice, span_words
from critterm.report.players import public_beats
from critterm.rules.terms import counted

Teller = Callable[[Sequence[Beat]], list[Line]]


def narrate(entry: Entry, state_before: State, *, players: bool = False) -> list[Line]:
    """Unwrapped lines with no record number. Empty if the players may see nothing of it."""
    if players:
        return tell(public_beats(entry, state_before))
    lines = tell(beats_of(entry.events, state_before)) or [line(Span(entry.text, "dim"))]
    if entry.secret:
        lines[0] = line(Span("(secret) ", "dim"), lines[0])
    return lines


def rows_rolled(entry: Entry) -> list[e.RowRolled]:
    return [event for event in entry.events if isinstance(event, e.RowRolled)]


def tell(beats: Sequence[Beat]) -> list[Line]:
    if not beats:
        return []
    before, after = beats[0].before, beats[-1].after
    spoken = _spoken(beats)
    times = [beat for beat in spoken if isinstance(beat.event, e.TimePassed)]
    if times:
        rest = [b._replace(event=None) if isinstance(b.event, e.TimePassed) else b for b in spoken]
        lines = [_time_passed(times[0], before, after)]
        lines += _passages([beat for beat in rest if beat.event or beat.dice], passages.stretch)
    else:
        lines = _passages(spoken, blows.action)
    touched = dict.fromkeys(beat.who for beat in beats if beat.who)
    changed = [
        after[who]
        for who in touched
        if who in after.combatants and who in before.combatants and after[who].pc
        if _hurts(before[who]) != _hurts(after[who])
    ]
    return lines + [read_aloud(after, combatant) for combatant in changed]


def _hurts(combatant: Combatant) -> list[object]:
    """What a player has to write on their sheet."""
    return [
        (it.id, it.injury, it.bleeding)
        for it in combatant.lastings
        if it.injury or it.bleeding or (it.gear and it.gear.slot != "weapon")
    ]


def _spoken(beats: Sequence[Beat]) -> list[Beat]:
    """Without the bookkeeping, whose dice pass to whatever is told next."""
    spoken = []
    dice: tuple[Answer, ...] = ()
    for beat in beats:
        dice += beat.dice
        if not clauses.is_silent(beat):
            spoken.append(beat._replace(dice=dice))
            dice = ()
    if dice:
        spoken.append(Beat(None, dice, beats[-1].after, beats[-1].after))
    return spoken


def _time_passed(first: Beat, before: State, after: State) -> Line:
    assert isinstance(first.event, e.TimePassed)
    seconds, rounds = after.clock - before.clock, after.rounds - before.rounds
    length = counted(rounds, "round") if 0 < rounds < 10 else span_words(seconds)
    return line(Span(f"{'Rest' if first.event.during == 'rest' else 'Wait'}: {length}", "heading"))


def _passages(beats: Sequence[Beat], otherwise: Teller) -> list[Line]:
    """Each kind of list is told once, where it starts. The rest is told in order."""
    sections: list[tuple[Teller, list[Beat]]] = []
    lists: dict[Teller, list[Beat]] = {}
    for beat in beats:
        kind = type(beat.event)
        teller = _LISTS.get(kind) or _HEADINGS.get(kind) or otherwise
        if teller in lists:
            lists[teller].append(beat)
        elif sections and sections[-1][0] is teller:
            sections[-1][1].append(beat)
        else:
            sections.append((teller, [beat]))
            if kind in _LISTS:
                lists[teller] = sections[-1][1]
    return [told for teller, section in sections for told in teller(section)]


def _turns(beats: Sequence[Beat]) -> list[Line]:
    told = []
    for beat in beats:
        words: Line = ()
        match beat.event:
            case e.FightBegan(number=number):
                words = line(Span(f"Fight {number} begins", "heading"))
            case e.RoundBegan(round=number):
                words = line(Span(f"Round {number}", "heading"))
            case e.TurnBegan(who=who):
                brief = turn_brief(beat.after, beat.after[who])
                words = joined(": ", (line(named(beat.after, who), "'s turn"), brief))
        told.append(line(words, bracketed(named_dice(beat.dice))))
    return [joined(". ", told)]


_LISTS: dict[type, Teller] = {
    e.Joined: roster.arrivals,
    e.Left: roster.departures,
    e.InitiativeSet: roster.initiative,
    e.Awarded: roster.awards,
}
_HEADINGS: dict[type, Teller] = {
    e.FightBegan: _turns,
    e.RoundBegan: _turns,
    e.TurnBegan: _turns,
    e.FightEnded: roster.ending,
}
