"""Runs of events as lines: one subject's story, a crowd's, or a long stretch of time."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from critterm.combat import events as e
from critterm.combat.lasting import Id
from critterm.report import clauses
from critterm.report.beats import Beat
from critterm.report.lines import Line, Span, capitalized, joined, line, plain
from critterm.report.phrases import dice_words, name_list, name_of, named, named_dice

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

WIDTH = 72
"""What the log leaves for words in 80 columns. Longer lines are left to the medium to wrap."""

_FOR_ALL = ("damage", "amount", "duration")
# These read on from a name (`Ogre dies`); anything else follows a colon.
_VERBS = (e.StatusChanged, e.Cast, e.Delayed, e.Healed, e.Noted)
# These go on with the sentence before them.
_SEQUELS = (e.StatusChanged, e.RowRolled, e.DeathSaved)


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def _link(beat: Beat) -> str:
    return " " if isinstance(beat.event, _VERBS) else ": "


def sentences(beats: Sequence[Beat], subject: Id | None = None) -> list[Line]:
    """Events in order, naming the subject whenever it changes."""
    found: list[Line] = []
    after_note = False
    for beat, words in clauses.clauses(beats):
        is_note = isinstance(beat.event, e.Noted)
        if beat.who and (beat.who != subject or is_note):
            found.append(line(named(beat.before, beat.who), _link(beat), words))
        elif found and isinstance(beat.event, _SEQUELS) and not after_note:
            found[-1] = line(found[-1], ", ", words)
        elif isinstance(beat.event, (e.StatusChanged, e.Cast)):
            found.append(line(named(beat.before, beat.who), " ", words))
        elif words:
            found.append(capitalized(words))
        subject, after_note = beat.who or subject, is_note
    return found


def packed(found: Iterable[Line]) -> list[Line]:
    """Sentences on as few lines as will hold them whole."""
    lines: list[Line] = []
    for sentence in found:
        if lines and len(plain(lines[-1])) + len(plain(sentence)) + 2 <= WIDTH:
            lines[-1] = line(lines[-1], ". ", sentence)
        elif sentence:
            lines.append(sentence)
    return lines


def happenings(beats: Sequence[Beat]) -> list[Line]:
    """Anything but an attack. What befalls several at once is folded into a line or two."""
    subjects = {beat.who for beat in beats if beat.who and not isinstance(beat.event, e.Noted)}
    if len(subjects) < 2 or any(isinstance(b.event, e.RowRolled | e.Triggered) for b in beats):
        return packed(sentences(beats))
    # A die that was thrown once for all, such as a fireball's, is told apart from its victims.
    thrown = Counter(die.name for beat in beats for die in beat.dice)
    once = {name for name in _FOR_ALL if thrown[name] == 1}
    shared = [die for beat in beats if beat.who for die in beat.dice if die.name in once]
    own = [
        b._replace(dice=tuple(d for d in b.dice if d.name not in once)) if b.who else b
        for b in beats
    ]
    tests = grouped((b for b in own if isinstance(b.event, e.Tested)), _test_name)
    common = {what: group for what, group in tests.items() if len(group) > 1}
    rest = [beat for beat in own if _test_name(beat) not in common]
    asides = [beat for beat in rest if not beat.who or isinstance(beat.event, e.Noted)]
    personal = [beat for beat in rest if beat.who and not isinstance(beat.event, e.Noted)]
    lines = [
        *(_tests(what, group) for what, group in common.items()),
        joined(". ", (capitalized(named_dice(shared)), _crowd(personal))),
        *packed(sentences(asides)),
    ]
    return list(filter(None, lines))


def _test_name(beat: Beat) -> str:
    return beat.event.what if isinstance(beat.event, e.Tested) else ""


def _tests(what: str, beats: Sequence[Beat]) -> Line:
    """`Save vs spell (needs 17): Goblin 1 d20 12 fails; Goblin 2 d20 18 made`"""
    tests = [(beat, beat.event) for beat in beats if isinstance(beat.event, e.Tested)]
    alike = len({clauses.needs(test) for _, test in tests}) == 1
    told = (
        line(
            named(beat.before, beat.who),
            " ",
            joined(", ", clauses.tested(test, beat.dice)),
            "" if alike else clauses.needs(test),
        )
        for beat, test in tests
    )
    needed = clauses.needs(tests[0][1]) if alike else ""
    return capitalized(line(what, needed, ": ", joined("; ", told)))


def _crowd(beats: Sequence[Beat]) -> Line:
    """Each subject's lot, with those who fare alike named together."""
    alike: dict[Line, list[str]] = {}
    for who, own in grouped(beats, lambda beat: beat.who).items():
        told = clauses.clauses(own)
        if any(isinstance(it.event, e.StatusChanged) and it.event.status == "dead" for it in own):
            # The dead fare alike, whatever their hit points were.
            told = [
                (b, clauses.damage_dealt([b]) if isinstance(b.event, e.Damaged) else it)
                for b, it in told
            ]
        words = joined(", ", (words for _, words in told))
        alike.setdefault(words, []).append(name_of(own[0].before, who))
    lots = (line(Span(name_list(names), "name"), ": ", words) for words, names in alike.items())
    return joined("; ", lots)


def stretch(beats: Sequence[Beat]) -> list[Line]:
    """A wait or a rest: a line for each combatant, with what repeats added up."""
    lines = []
    for who, own in grouped(beats, lambda beat: beat.who).items():
        notes = [beat for beat in own if not who or isinstance(beat.event, e.Noted)]
        if who and len(notes) < len(own):
            lines.append(line(named(own[0].before, who), ": ", _added_up(own)))
        lines += packed(dict.fromkeys(sentences(notes)))
    return lines


def _repeat(beat: Beat) -> tuple[type, str] | None:
    match beat.event:
        case e.Damaged(cause=kind) | e.Healed(cause=kind) | e.Tested(what=kind):
            return type(beat.event), kind
    return None


def _added_up(beats: Sequence[Beat]) -> Line:
    repeats = grouped((beat for beat in beats if not isinstance(beat.event, e.Noted)), _repeat)
    singles = repeats.pop(None, [])
    told = []
    for group in repeats.values():
        match group[-1].event:
            case e.Damaged():
                told.append(clauses.damage_dealt(group))
            case e.Healed():
                told.append(clauses.healing_given(group))
            case e.Tested() if len(group) == 1:
                told.append(clauses.clause(group[0]))
            case e.Tested() as last:
                made = sum(getattr(beat.event, "passed", False) for beat in group)
                dice = dice_words(die for beat in group for die in beat.dice)
                outcome = f", {made} of {len(group)} made"
                told.append(line(joined(" ", (last.what, dice)), outcome, clauses.needs(last)))
    told.append(clauses.hp_change(beats))
    return joined("; ", (*told, *(words for _, words in clauses.clauses(singles))))
