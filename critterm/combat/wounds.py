"""Dealing a wound: its place, its grade, its cap and what will close it."""

from dataclasses import replace

from critterm.combat import afflictions
from critterm.combat.afflictions import Nested
from critterm.combat.lasting import Injury, Remainder
from critterm.combat.scene import Scene
from critterm.rules import effects as fx
from critterm.rules.body import LIMBS, place
from critterm.rules.ruleset import Grade, look_up


def locate(scene: Scene, effect: fx.Locate) -> None:
    spot = scene.spot
    spot.region, spot.part = effect.locate, None
    hand = effect.side or ("random" if effect.locate in LIMBS else None)
    spot.side = afflictions.side_of(scene, hand) if hand else None


def wound(scene: Scene, effect: fx.Wound) -> Nested:
    grades, spot = scene.play.rules.grades, scene.spot
    grade = look_up(grades, effect.grade, "wound grade")
    if scene.subject.dead and not scene.subject.pc:  # nothing is rolled for its healing
        grade = Grade(severity=grade.severity)
    part, region = place(effect.wound, spot.region)
    if effect.side or region != spot.region:
        locate(scene, fx.Locate(locate=region, side=effect.side))
    spot.part = part

    def cap(of: Grade) -> int | None:
        return of.caps.get(part) or of.caps.get(region) or of.caps.get("other")

    injury = Injury(
        part=part,
        region=region,
        side=spot.side,
        grade=effect.grade,
        severity=grade.severity,
        count=scene.amount(effect.count, "amount", f"how many of the {part}s"),
        exclusive=grade.exclusive,
    )
    if grade.leaves and part not in grade.boneless:
        lesser = look_up(grades, grade.leaves, "wound grade")
        remainder = Remainder(
            grade=grade.leaves,
            severity=lesser.severity,
            cap=cap(lesser),
            until=afflictions.needs(scene, lesser.until),
            exclusive=lesser.exclusive,
        )
        injury = injury.but(leaves=remainder)
    lasting = afflictions.resolve(
        scene,
        effect,
        grade.until,
        label=f"{part} {effect.grade}".capitalize(),
        injury=injury,
        cap=effect.cap or cap(grade),
    )
    if not afflictions.add(scene, lasting):
        return scene, ()
    spot.wound = lasting.id
    return replace(scene, graded=True, group=None), grade.do
