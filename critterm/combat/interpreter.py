"""Running a list of effects. `_apply` is the one place that names them all."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction

from critterm.combat import afflictions, gear, hitpoints, items, releases, trials, wounds
from critterm.combat.blows import Blow, Shape
from critterm.combat.events import RowRolled, Triggered
from critterm.combat.lasting import Id, Lasting
from critterm.combat.play import Play
from critterm.combat.scene import Scene, Spot
from critterm.combat.state import Combatant
from critterm.errors import Refusal
from critterm.rules import effects as fx
from critterm.rules.ruleset import Table, look_up, parse_range

MAX_DEPTH = 60
MAX_ROLLS = 100
_BEFORE_THE_BLOW = (fx.Damage, fx.If, fx.Test, fx.Roll, fx.Use, fx.Choose, fx.Locate)
_FOR_THE_LIVING = (fx.Test, fx.Bleed, fx.Condition, fx.After, fx.On, fx.Harm)


def run(scene: Scene, effects: fx.Effects) -> None:
    if not effects:
        return
    if scene.depth > MAX_DEPTH:
        raise Refusal("these tables refer to each other without end; see `critterm tables check`")
    scene = replace(scene, depth=scene.depth + 1)
    for effect in effects:
        if not isinstance(effect, _BEFORE_THE_BLOW):
            scene.land()
        if effect.who != "opponent" or scene.other or scene.who != scene.roller:
            _apply(_turned_to(scene, effect), effect)


def fire(play: Play, who: Id, moment: fx.Moment) -> None:
    """Run whatever waits on this moment in a combatant's life."""
    for lasting in play[who].lastings:
        if lasting.on == moment and not lasting.bleeding:
            run_held(play, who, lasting)


def run_held(play: Play, who: Id, lasting: Lasting, **numbers: int) -> None:
    if play[who].lasting(lasting.id) and not play[who].dead:
        scene = Scene.within(play, who, lasting)
        scene.numbers = {**scene.numbers, **{k: str(v) for k, v in numbers.items()}}
        run(scene, lasting.do)


def passes(scene: Scene, test: fx.Test) -> bool:
    """Roll a test and run its branch. One for an item that is not there counts as passed."""
    if test.test == "item" and not items.present(scene, test.of):
        return True
    play, who = scene.play, scene.who
    by = scene.amount(test.by, "amount", "the modifier")
    dc = None if test.dc is None else scene.amount(test.dc, "amount", "the number needed")
    match test.test:
        case "save":
            passed = trials.saving_throw(play, who, test.of, by, dc, test.label).passed
        case "check":
            passed = trials.ability_check(play, who, test.of, by, dc, strict=test.strict).passed
        case "item":
            passed = items.item_save(scene, test, by)
        case "percent":
            passed = trials.percent_chance(play, who, test.of or "chance", (dc or 0) + by)
    run(scene, test.passed if passed else test.fail)
    return passed


def _turned_to(scene: Scene, effect: fx.Effect) -> Scene:
    if effect.who is None or scene.blow is None:
        return scene
    who = scene.blow.attacker if effect.who == "attacker" else scene.blow.victim
    return scene if who in (None, scene.who) else replace(scene, who=who or scene.who, group=None)


def _apply(scene: Scene, effect: fx.Effect) -> None:
    play, who, blow = scene.play, scene.who, scene.blow
    by = blow.attacker if blow else None
    landed = blow is None or blow.dealt is not None
    if play[who].dead and landed and _is_lost_on(play[who], effect):
        return
    match effect:
        case fx.If():
            run(scene, effect.then if scene.holds(effect.question) else effect.otherwise)
        case fx.Test():
            passes(scene, effect)
        case fx.Roll():
            _roll(scene, effect)
        case fx.Use():
            run(scene, look_up(play.rules.steps, effect.use, "step"))
        case fx.Choose():
            _choose(scene, effect)
        case fx.Locate():
            wounds.locate(scene, effect)
        case fx.Strike():
            _strike(scene, effect)
        case fx.Damage():
            _reshape(scene, effect)
        case fx.Harm():
            rolls = range(min(MAX_ROLLS, scene.amount(effect.rolls, "amount", "how many rolls")))
            amount = sum(scene.amount(effect.harm, "damage", scene.label) for _ in rolls)
            cause = "" if scene.host and scene.host.secret else scene.label.lower()
            hitpoints.hurt(
                play, who, max(1, amount), by=by, cause=cause, nonlethal=effect.nonlethal
            )
        case fx.SetHp():
            hitpoints.drop_to(play, who, effect.set_hp, "the wound", by)
        case fx.Status():
            hitpoints.fell(play, who, effect.status, "the wound", by)
        case fx.Kill():
            hitpoints.set_status(play, who, "dead", by)
        case fx.Grant(grant="attack") if blow:
            blow.extra_attacks += 1
        case fx.Grant():
            play.tell("prompt", f"gets a free {effect.grant} attempt", scene.roller)
        case fx.Prompt():
            play.tell("prompt", effect.prompt)
        case fx.Release():
            _release(scene)
        case fx.Wound():
            run(*wounds.wound(scene, effect))
        case fx.Group():
            run(*afflictions.group(scene, effect))
        case fx.Condition():
            run(*afflictions.condition(scene, effect))
        case fx.Modify() | fx.Move() | fx.Forbid() | fx.CapHp():
            afflictions.passive(scene, effect)
        case fx.Bleed():
            afflictions.bleed(scene, effect)
        case fx.LoseAbility():
            afflictions.lose_ability(scene, effect)
        case fx.After():
            afflictions.timer(scene, effect)
        case fx.On():
            afflictions.hook(scene, effect)
        case fx.Note():
            afflictions.note(scene, effect)
        case fx.Item():
            items.affect(scene, effect)
        case _:
            raise NotImplementedError(effect.head)


def _is_lost_on(corpse: Combatant, effect: fx.Effect) -> bool:
    """A character may be raised, so theirs keeps the penalties of its wounds."""
    penalty = isinstance(effect, fx.Timed) and not isinstance(effect, fx.Wound)
    return isinstance(effect, _FOR_THE_LIVING) or (penalty and not corpse.pc)


def _reshape(scene: Scene, effect: fx.Damage) -> None:
    if scene.blow and scene.blow.dealt is None:
        base = effect.damage if effect.damage in fx.DAMAGE_BASES else scene.notation(effect.damage)
        rolls = min(MAX_ROLLS, max(1, scene.amount(effect.rolls, "amount", "how many rolls")))
        add = scene.notation(effect.add)
        scene.blow.reshape(Shape(base, Fraction(effect.times), rolls, add, effect.final))


def _choose(scene: Scene, effect: fx.Choose) -> None:
    options = {option.name: option for option in effect.options if scene.holds(option.when)}
    if options:
        labels = {name: option.label for name, option in options.items()}
        run(
            scene,
            options[scene.play.choose(effect.choose, scene.roller, effect.question, labels)].do,
        )


def _release(scene: Scene) -> None:
    """End the host, or the group or condition that it is part of."""
    if scene.host:
        parent = scene.subject.lasting(scene.host.parent)
        ended = parent if parent and not parent.injury else scene.host
        releases.end(scene.play, scene.who, ended.id, "ends")


def _roll(scene: Scene, effect: fx.Roll) -> None:
    weapon = scene.blow.weapon if scene.blow else scene.weapon
    name = effect.roll.replace("{body}", scene.subject.sheet.body).replace(
        "{edge}", gear.edge(weapon)
    )
    table = look_up(scene.play.rules.tables, name, "table")
    scene = replace(scene, power=effect.power or scene.power)
    for turn in range(effect.times):
        if turn:
            scene.spot.wound = None
        if (index := _find_row(scene, effect, name, table)) is not None:
            row = table.rows[index]
            run(replace(scene, label=row.label), row.do)


def _find_row(scene: Scene, effect: fx.Roll, name: str, table: Table) -> int | None:
    """Roll until a row applies. None if no row does."""
    play, die = scene.play, effect.die or table.die
    ignored = parse_range(effect.reroll) if effect.reroll else range(0)

    def report(index: int, value: int | None, applies: bool = True) -> int:
        label = table.rows[index].label
        play.emit(
            RowRolled(
                who=scene.who, table=name, row=index, label=label, value=value, applies=applies
            )
        )
        return index

    if effect.row is not None or die is None:
        matching = (index for index, row in enumerate(table.rows) if scene.holds(row.when))
        found = next(matching, None) if effect.row is None else table.row_at(effect.row)
        return None if found is None else report(found, None)
    for _ in range(MAX_ROLLS):
        value = play.roll(table.name, scene.roller, scene.notation(die), table.title or name)
        value += scene.amount(effect.by, "amount", "the modifier")
        found = table.row_at(value)
        if found is None:
            raise Refusal(f"table {name} has no row for {value}; see `critterm tables check`")
        if value not in ignored and scene.holds(table.rows[found].when):
            return report(found, value)
        report(found, value, applies=False)
        if not any(scene.holds(row.when) for row in table.rows):
            break
    return None


def _strike(scene: Scene, effect: fx.Strike) -> None:
    """The subject's weapon lands on someone, with no roll to hit."""
    play, reachable = scene.play, scene.within_reach(effect.strike)
    if not reachable:
        play.tell("note", f"has no {effect.strike} in reach, and simply misses", scene.who)
        return
    names = ", ".join(f"{n} {play[who].name}" for n, who in enumerate(reachable[:6], 1))
    victim = play.pick("who", scene.who, reachable, f"who is hit ({names})")
    blow = Blow(scene.who, victim, scene.weapon, gear.attack_tags(scene.subject, scene.weapon))
    struck = replace(
        scene, who=victim, blow=blow, before=play.state, group=None, spots=defaultdict(Spot)
    )
    if effect.critical and play.rules.critical:
        blow.critical = True
        blow.came_from(20)
        play.emit(Triggered(who=scene.who, kind="critical", target=victim))
        run(struck, play.rules.critical.do)
    run(struck, effect.do)
    struck.land()
