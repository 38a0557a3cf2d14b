"""A field's value, as people read it."""

from typing import Any

from django.utils.text import Truncator

from combat.rules.fields import Choice, DiceField, Field, Flags, Text, Toggle

from .figures import dice_of

LONGEST_TEXT = 160


def value_in_words(rule: Field[Any], value: Any) -> str:
    match rule:
        case Toggle():
            return "yes" if value else "no"
        case Choice():
            return rule.choices[value]
        case Flags():
            return ", ".join(rule.choices[each] for each in value)
        case DiceField():
            return dice_of(value)
        case Text():
            return Truncator(" ".join(value.split())).chars(LONGEST_TEXT)
    written = rule.write(value)
    return ", ".join(map(str, written)) if isinstance(written, list) else str(written)


def labelled(rule: Field[Any], value: Any) -> str:
    """A ticked box needs only its label, and a long text only its length."""
    if isinstance(rule, Text) and len(value) > LONGEST_TEXT:
        return f"{rule.label}: {len(value.split()):,} words"
    return rule.label if value is True else f"{rule.label}: {value_in_words(rule, value)}"
