"""Reads dice as players type them. Whatever could be read in two ways is an error that says where."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Literal, TypeAlias

from ..expression import DividesByZero, Node, Part, Pool, Product, Sum, bounds, has_dice, pools
from .labels import damage_type, trailing_label
from .modifiers import modified
from .scanner import D, Scanner

MAX_LENGTH = 500
MAX_NESTING = 20
MAX_PRODUCTS = 50
MAX_DICE = 1_000
MAX_SIDES = 10_000
MAX_TOTAL = 10**12

Secrecy: TypeAlias = Literal["public", "gm", "blind"]

COMMANDS: dict[str, Secrecy] = {
    **dict.fromkeys(("r", "roll", "pr", "publicroll"), "public"),
    **dict.fromkeys(("gr", "gmr", "gmroll", "sr", "selfroll", "w gm"), "gm"),
    **dict.fromkeys(("br", "broll", "blindroll"), "blind"),
}
# What nearly every roll needs. Rarer patterns are compiled when first met.
SIGNS = re.compile("[-+ ]*")
COUNT = re.compile(rf"([0-9]*) *{D}(?= *[0-9%]|\()")
SIDES = re.compile(" *([0-9]+|%)")
NO_SIDES = re.compile(rf"[0-9]* *df\b|[0-9]+ *{D} *(?:$|[-+*(]|/ *[0-9])")


@dataclass(frozen=True, slots=True)
class Notation:
    dice: Sum
    label: str = ""
    secrecy: Secrecy = "public"


@lru_cache(maxsize=1024)  # MAX_LENGTH and MAX_FACES_NAMED bound the size of each.
def parse(text: str) -> Notation:
    scanner = Scanner(text, MAX_LENGTH)
    # Foundry puts the command inside an inline roll's brackets.
    inline = scanner.take(r" *\[\[(?= */)") if scanner.before("[[") else None
    secrecy = _command(scanner)
    dice = _sum(scanner, depth=0)
    if inline and not scanner.take(r" *\]\]"):
        raise scanner.error("This [[ is never closed", inline.start())
    label = trailing_label(scanner)
    if sum(pool.throws for pool in pools(dice)) > MAX_DICE:
        raise scanner.error(f"With rerolls and explosions counted, the limit is {MAX_DICE:,} dice in a roll", 0)
    # Rolls are stored as they print, so the printed form must be readable too.
    printed = str(dice)
    brackets = re.sub(r"\[.*?\]|[^()]", "", printed) if printed.count("(") > MAX_NESTING else ""
    if len(printed) > MAX_LENGTH or any(n > MAX_NESTING for n in accumulate(1 if c == "(" else -1 for c in brackets)):
        raise scanner.error(
            f"Written out in full, this passes the limit of {MAX_LENGTH} characters or {MAX_NESTING} nested brackets", 0
        )
    return Notation(dice, label, secrecy)


def _command(scanner: Scanner) -> Secrecy:
    command = scanner.before("/", "!") and scanner.take(r" *[/!](w gm|[a-z]+)")
    if not command:
        return "public"
    if command[1] not in COMMANDS:
        raise scanner.error("Unknown command: use /r, /gmroll or /blindroll, or none", command.start())
    return COMMANDS[command[1]]


def _sum(scanner: Scanner, depth: int) -> Sum:
    if depth > MAX_NESTING:
        raise scanner.error(f"The limit is {MAX_NESTING} brackets, one inside another")
    parts: list[Part] = []
    while not parts or scanner.before("+", "-"):
        part = _product(scanner, depth)
        if isinstance(part.node, Sum):
            parts += [Part(each.node, each.sign * part.sign, each.type or part.type) for each in part.node.parts]
        else:
            parts.append(part)
    return Sum(tuple(parts))


def _product(scanner: Scanner, depth: int) -> Part:
    start = scanner.at
    sign = _sign(scanner)
    node, kind = _factor(scanner, depth), damage_type(scanner)
    while scanner.before("*", "/") and (operator := scanner.take(r" *(\*|//?)")):
        negative = _sign(scanner) < 0
        right, other = _factor(scanner, depth), damage_type(scanner)
        factors = Part(node, 1, kind), Part(right, -1 if negative else 1, other)
        try:
            node, kind = _multiplied(scanner, *factors, "*" if operator[1] == "*" else "/", start)
        except DividesByZero:
            raise scanner.error("This could divide by zero", operator.start(1)) from None
    return Part(node, sign, kind)


def _multiplied(scanner: Scanner, left: Part, right: Part, operator: Literal["*", "/"], start: int) -> tuple[Node, str]:
    """The product, and its damage type."""
    (first, first_types), (second, second_types) = _untyped(left.node), _untyped(right.node)
    types = ({left.type, right.type} | first_types | second_types) - {""}
    if len(types) > 1:
        # A plain number multiplies each term by itself, so that each keeps its type.
        for terms, times, times_types in ((left, right, second_types), (right, left, first_types)):
            plain = not has_dice(times.node) and not times.type and not any(times_types)
            if operator == "*" and plain and isinstance(terms.node, Sum):
                parts = []
                for each in terms.node.parts:
                    node = _multiplied(scanner, Part(each.node), Part(times.node), "*", start)[0]
                    parts.append(Part(node, each.sign * right.sign, each.type or terms.type))
                return Sum(tuple(parts)), ""
        raise scanner.error("Multiply or divide each damage type by itself", start)
    product = Product(first, operator, _untyped(Sum((Part(second, right.sign),)))[0])
    return _within_limits(scanner, product, start), types.pop() if types else ""


def _within_limits(scanner: Scanner, product: Product, start: int) -> Product:
    if _products(product) > MAX_PRODUCTS:
        raise scanner.error(f"The limit is {MAX_PRODUCTS} multiplications and divisions in one term", start)
    if max(map(abs, bounds(product))) > MAX_TOTAL:
        raise scanner.error(f"The result could pass the limit of {MAX_TOTAL:,}", start)
    return product


def _products(node: Node) -> int:
    if isinstance(node, Product):
        return 1 + _products(node.left) + _products(node.right)
    return sum(_products(part.node) for part in node.parts) if isinstance(node, Sum) else 0


def _untyped(node: Node) -> tuple[Node, set[str]]:
    """A factor in its plainest form, and the damage types that were inside it."""
    if not isinstance(node, Sum):
        return node, set()
    parts: list[Part] = []
    for part in node.parts:
        inner = part.node.parts if isinstance(part.node, Sum) else (Part(part.node),)
        parts += [Part(each.node, each.sign * part.sign) for each in inner]
    alone = len(parts) == 1 and parts[0].sign > 0
    return parts[0].node if alone else Sum(tuple(parts)), {part.type for part in node.parts}


def _sign(scanner: Scanner) -> int:
    signs = scanner.take(SIGNS)
    return -1 if signs and signs[0].count("-") % 2 else 1


def _factor(scanner: Scanner, depth: int) -> Node:
    start = scanner.at
    if scanner.before("floor", "ceil") and (function := scanner.take(r"(floor|ceil) *(?=\()")):
        return _rounded(scanner, _bracket(scanner, depth), function[1] == "ceil", start)
    if scanner.before("(", "[["):
        inner = _bracket(scanner, depth)
        if not scanner.take(rf"{D}(?=[0-9%(])"):
            return inner
        return _pool(scanner, _fixed(scanner, inner, start), depth, start)
    if dice := scanner.take(COUNT):
        # Somebody who wrote "1d20" did not mean "5d4" by the "5 d4" after it.
        if " " in dice[0] and not scanner.sees(" ") and re.search(rf"[0-9]{D}[0-9%]", scanner.folded[:start]):
            raise scanner.error("This could be one term or two: close the space, or put + in it", start)
        return _pool(scanner, int(dice[1]) if dice[1] else None, depth, start)
    if scanner.sees(NO_SIDES):
        raise scanner.error("Give the die a number of sides, as in 2d6", start)
    if scanner.before(*"0123456789"):
        return scanner.number()
    if scanner.sees(r"(?:round|abs|min|max)\(|[?%]?\{|@"):
        raise scanner.error("Groups, @ names and functions other than floor and ceil are not read here")
    raise scanner.error("Expected dice or a number")


def _bracket(scanner: Scanner, depth: int) -> Sum:
    start = scanner.at
    opening = scanner.take(r"\(|\[\[")
    inner = _sum(scanner, depth + 1)
    if scanner.take(r" *\)" if opening and opening[0] == "(" else r" *\]\]"):
        return inner
    if scanner.before(","):
        raise scanner.error("Sets of rolls are not read here: keep and drop work on dice of one size, as in 2d20kh1")
    if scanner.ended:
        raise scanner.error("This bracket is never closed", start)
    raise scanner.error("Expected +, -, *, / or a closing bracket")


def _pool(scanner: Scanner, count: int | None, depth: int, start: int) -> Pool:
    """Reads on from the d."""
    written = scanner.take(SIDES)
    if written:
        sides = 100 if written[1] == "%" else int(written[1])
    else:
        sides = _fixed(scanner, _bracket(scanner, depth), start)
    if count is not None and count > MAX_DICE:
        raise scanner.error(f"The limit is {MAX_DICE:,} dice in a roll", start)
    if not 1 <= sides <= MAX_SIDES:
        raise scanner.error(f"A die has at least 1 side, and the limit is {MAX_SIDES:,}", start)
    return modified(scanner, Pool(1 if count is None else count, sides, bare=count is None))


def _fixed(scanner: Scanner, inner: Sum, start: int) -> int:
    if has_dice(inner) or bounds(inner)[0] < 0:
        raise scanner.error("The number of dice, and of their sides, cannot be rolled or be below 0", start)
    return bounds(inner)[0]


def _rounded(scanner: Scanner, inner: Sum, up: bool, start: int) -> Sum:
    """Every division rounds down by itself, so one that stands alone in floor() needs nothing more."""
    (part, *others), divisions = inner.parts, str(_untyped(inner)[0]).count("/")
    node = part.node
    if not divisions:
        return inner
    if others or divisions > 1 or not isinstance(node, Product) or node.operator != "/":
        raise scanner.error("floor and ceil take one division and nothing after it, as in floor((1d8+3)/2)", start)
    top = [Part(node.left, part.sign)]
    if up:
        if not isinstance(node.right, int):
            raise scanner.error("ceil needs a plain number to divide by, as in ceil(1d8/2)", start)
        top.append(Part(node.right - 1))
    quotient = _within_limits(scanner, Product(_untyped(Sum(tuple(top)))[0], "/", node.right), start)
    return Sum((Part(quotient, 1, part.type),))
