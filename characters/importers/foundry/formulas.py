"""Foundry's roll formulas, with their @ names and functions worked out, as plain dice notation."""

import ast
import math
import operator
import re
from collections.abc import Callable
from fractions import Fraction

from combat.rules.expression import bounds, has_dice
from combat.rules.fields import MAX_DICE_VALUE, quoted

from ..drafts import Unreadable
from ..values import read_dice

MAX_FORMULA = 300
OPERATORS: dict[type, Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
ROUNDINGS: dict[str, Callable[[Fraction], Fraction | int]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda value: math.floor(value + Fraction(1, 2)),
    "abs": abs,
}
CALL = re.compile(rf"\b(?:{'|'.join(ROUNDINGS)}|min|max)\(")


def notation(formula: str, lookup: Callable[[str], object]) -> str:
    """`lookup` gives an @ name's value, and raises Unreadable for one that it does not know."""
    if len(formula) > MAX_FORMULA:
        raise Unreadable(f"the limit for a formula is {MAX_FORMULA} characters.")
    text = re.sub(r"@([\w.]+(?:-[a-z][\w.]*)*)", lambda name: str(lookup(name[1].lower())), formula, flags=re.I)
    text = text.replace("Math.", "")
    while call := CALL.search(text):
        end = _closing(text, call.end(), formula)
        text = f"{text[: call.start()]}{_calculated(text[call.start() : end], formula)}{text[end:]}"
    text = re.sub(r"\(([-+*/\d ]+)\)(?=d\d)", lambda count: str(_calculated(count[1], formula)), text)
    text = re.sub(r"(?<=\d)d\((\d+)\)", r"d\1", text)
    return text.strip(" +")


def total(formula: str, lookup: Callable[[str], object]) -> int:
    """For a formula that must have no dice."""
    dice = read_dice(notation(formula, lookup) or "0")
    if has_dice(dice):
        raise Unreadable(f"the formula {quoted(formula)} has dice where a number is needed.")
    return bounds(dice)[0]


def _closing(text: str, at: int, formula: str) -> int:
    depth = 1
    for place, character in enumerate(text[at:], at + 1):
        depth += (character == "(") - (character == ")")
        if not depth:
            return place
    raise Unreadable(f"the formula {quoted(formula)} has a bracket that is never closed.")


def _calculated(text: str, formula: str) -> int:
    if len(text) > MAX_FORMULA:
        raise Unreadable(f"the limit for a formula is {MAX_FORMULA} characters.")
    try:
        value = math.floor(_value(ast.parse(text.strip(), mode="eval").body))
    except (SyntaxError, ArithmeticError):
        raise Unreadable(f"the formula {quoted(formula)} cannot be worked out.") from None
    if abs(value) > MAX_DICE_VALUE:
        raise Unreadable(f"the formula {quoted(formula)} passes the limit of {MAX_DICE_VALUE:,}.")
    return value


def _value(node: ast.expr) -> Fraction:
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool) and math.isfinite(number):
            return Fraction(str(number))
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            return -_value(operand) if isinstance(sign, ast.USub) else _value(operand)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
            return OPERATORS[type(op)](_value(left), _value(right))
        case ast.Call(func=ast.Name(id=name), args=[argument]) if name in ROUNDINGS:
            return Fraction(ROUNDINGS[name](_value(argument)))
        case ast.Call(func=ast.Name(id="min" | "max" as name), args=[_, *_] as arguments):
            return min(map(_value, arguments)) if name == "min" else max(map(_value, arguments))
    raise ArithmeticError("not arithmetic")
