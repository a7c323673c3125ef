"""What an expression comes to: rolled, at its extremes, or on average."""

import operator
from collections.abc import Callable, Sequence
from itertools import islice
from random import Random

from critterm.dice.notation import Expression, Operation, Pool, Sum
from critterm.errors import Refusal

MAX_TOTAL = 10**9

_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "*": operator.mul,
    "/": operator.floordiv,
    "mod": operator.mod,
    "min": min,
    "max": max,
}


def evaluate(expression: Expression, throw: Callable[[Pool], int]) -> int:
    """The total, with `throw` giving each pool's value. Division rounds down."""
    match expression:
        case int():
            return expression
        case Pool():
            return throw(expression)
        case Sum(terms):
            total = sum(evaluate(term, throw) for term in terms)
        case Operation(name, left, right):
            try:
                total = _OPERATORS[name](evaluate(left, throw), evaluate(right, throw))
            except ZeroDivisionError:
                raise Refusal("bad dice: division by zero") from None
    if abs(total) > MAX_TOTAL:
        raise Refusal(f"bad dice: a total past {MAX_TOTAL:,}")
    return total


def throw(pool: Pool, random: Random) -> tuple[tuple[int, ...], int]:
    """Every face, dropped ones too, and the sum of those kept."""
    faces = tuple(random.randint(1, dice.sides) for dice in pool.dice for _ in range(dice.number))
    return faces, kept(pool, faces)


def kept(pool: Pool, faces: Sequence[int]) -> int:
    """The sum of the faces that count."""
    sides = [dice.sides for dice in pool.dice for _ in range(dice.number)]
    if len(faces) != len(sides) or 0 in faces or any(map(operator.gt, faces, sides)):
        raise Refusal(f"{pool} cannot show {'/'.join(map(str, faces))}")
    left = iter(faces)
    thrown = ((dice, list(islice(left, dice.number))) for dice in pool.dice)
    return sum(sum(sorted(own, reverse=not dice.lowest)[: dice.keep]) for dice, own in thrown)


def lowest(pool: Pool) -> int:
    return sum(dice.keep for dice in pool.dice)


def highest(pool: Pool) -> int:
    return sum(dice.keep * dice.sides for dice in pool.dice)


def maximum(expression: Expression) -> int:
    """The total with every die on its top face."""
    return evaluate(expression, highest)


def minimum(expression: Expression) -> int:
    """The total with every die on 1."""
    return evaluate(expression, lowest)


def average(expression: Expression) -> int:
    """The midpoint rounded down, as stat blocks print it."""
    return (minimum(expression) + maximum(expression)) // 2


def has_dice(expression: Expression) -> bool:
    match expression:
        case Sum(terms):
            return any(map(has_dice, terms))
        case Operation(_, left, right):
            return has_dice(left) or has_dice(right)
    return isinstance(expression, Pool)


def constant(expression: Expression) -> int:
    """The flat bonus of `1d8+2`. A bare number is all weapon, so it has none."""
    if isinstance(expression, Sum) and has_dice(expression):
        return sum(term for term in expression.terms if isinstance(term, int))
    return 0
