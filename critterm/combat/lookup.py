"""Figures that a rule needs: from the sheet, from the DM, or from the base game's defaults."""

from critterm.combat import figures
from critterm.combat.answers import Question
from critterm.combat.events import Chose, Edited, Noted
from critterm.combat.fields import FIELD_HELP, with_fields
from critterm.combat.lasting import Id
from critterm.combat.play import Play
from critterm.combat.state import Combatant
from critterm.dice import rolling
from critterm.dice.calls import parse_call
from critterm.dice.notation import parse
from critterm.errors import Refusal, quoted
from critterm.rules.amounts import ABILITIES, bind
from critterm.rules.ruleset import look_up


def known(play: Play, who: Id, name: str) -> int | None:
    """The figure as it stands, unless it is a player's and was never given."""
    combatant = play[who]
    if combatant.pc and _given(combatant, name) is None:
        return None
    return usual(play, who, name)


def usual(play: Play, who: Id, name: str) -> int:
    """The figure as it stands, or the base game's default for it. This never asks."""
    combatant = play[who]
    value = _given(combatant, name)
    if value is None:
        default = look_up(play.rules.defaults, name, "figure")
        if isinstance(default, str):
            value = rolling.average(parse(bind(default, lambda other: usual(play, who, other))))
        else:
            value = default[min(combatant.sheet.rank, len(default) - 1)]
    if name in ABILITIES:
        return max(1, figures.score_left(combatant, name, value))
    return value


def figure(play: Play, who: Id, name: str) -> int:
    return figure_or_outcome(play, who, name, outcome=None)


def figure_or_outcome(play: Play, who: Id, name: str, outcome: str | None) -> int | bool:
    """Ask for a player's missing figure. Given `outcome` as a hint, yes or no will do instead."""
    if (value := known(play, who, name)) is not None:
        return value
    meaning = FIELD_HELP.get(name, "maximum hit points")
    prompt = f"{play[who].name}'s {meaning}?" + (f" Or y/n: {outcome}" if outcome else "")

    def read(text: str) -> Chose:
        call = parse_call(text)
        if call.kind == "outcome" and outcome:
            answer = ("no", "yes")[call.value]
        elif call.kind == "outcome" or (name == "max_hp" and call.value < 1):
            raise Refusal(f"{quoted(text)} will not do for {name}")
        else:
            answer = str(call.value)
            _edit(play[who], name, call.value)  # refuses a value out of range
        return Chose(name=f"figure {name}", who=who, answer=answer, typed=True)

    def ask() -> Question | None:
        return Question("figure", prompt, read, None) if play.answers.asks else None

    chose = play.answers.get(f"figure {name}", who, "", read, ask)
    if not isinstance(chose, Chose):
        assume(play, who, name, usual(play, who, name))
        return usual(play, who, name)
    play.interject(chose)
    if chose.answer in ("yes", "no"):
        return chose.answer == "yes"
    play.interject(_edit(play[who], name, int(chose.answer)))
    return usual(play, who, name)


def assume(play: Play, who: Id, name: str, value: int | str) -> None:
    """A script has nobody to ask, so it says what it took instead, once."""
    play.counts[f"assumed {who} {name}"] += 1
    if play.counts[f"assumed {who} {name}"] == 1:
        field = "hp" if name == "max_hp" else name
        words = f"has no {field}= given; {value} assumed"
        play.interject(Noted(kind="warning", text=words, who=who))


def _given(combatant: Combatant, name: str) -> int | None:
    if name == "level":
        return max(0, figures.score_left(combatant, name, combatant.sheet.rank))
    return combatant.max_hp if name == "max_hp" else combatant.sheet.figure(name)


def _edit(combatant: Combatant, name: str, value: int) -> Edited:
    edited = Edited(who=combatant.id, summary=f"{name}={value}")
    if name == "max_hp":
        return edited.but(max_hp=value, hp=value + combatant.hp)
    return edited.but(sheet=with_fields(combatant.sheet, {name: value}))
