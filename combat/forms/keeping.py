"""What of the attack form outlasts a roll, and when it need not be drawn again."""

from django.http import QueryDict

from ..display.forecast import forecast
from ..display.stamps import keys_in, renewed
from ..log.sight import Sight
from ..play.attacks import Attack, carried
from ..play.options import answers_to, applies
from ..rules.creature import MAX_DEFENSE
from ..rules.errors import RulesError
from .attack import posted_attack
from .options import readable_options

KEPT = ("actor", "weapon", "target", "real", "secrecy", "against", "turn", "aimed", "drawn_for", "guess_for", "shown")
"""What a roll leaves as it was, with the lasting options."""


def kept_after_roll(sight: Sight, posted: QueryDict) -> QueryDict:
    options, kept = sight.scene.rules.options.fields, QueryDict(mutable=True)
    for name, values in posted.lists():
        if options[name].lasting if name in options else name.partition("-")[0] in KEPT:
            # The next attack is seldom on the same crowd, and an ally left ticked would be easy to miss.
            kept.setlist(name, values[:1] if name == "target" else values)
    return kept


def still_stands(sight: Sight, posted: QueryDict) -> bool:
    """Whether the form that was posted would be drawn the same again, but for its odds."""
    options, targets = readable_options(sight.scene.rules.options, posted), posted.getlist("target")
    lasts = all(options.fields[name].lasting for name in options.as_json()) and len(targets) <= 1
    lasts = lasts and QueryDict(posted.get("shown", "")).get("purpose", "harm") == "harm"
    stamp = posted.get("stamp", "")
    # A target that was tapped just before Roll is not yet in the stamp.
    return lasts and set(targets) <= set(keys_in(stamp)) and bool(renewed(sight, stamp))


def new_odds(sight: Sight, values: QueryDict) -> tuple[str, str] | None:
    """The words on Roll and the form's new stamp, if nothing else on it has changed."""
    scene, stamp = sight.scene, renewed(sight, values.get("stamp", ""))
    if not stamp:
        return None
    try:
        chosen = posted_attack(sight, values)
    except RulesError:
        return None
    if not isinstance(chosen, Attack):
        return None
    weapon = carried(scene, chosen.actor, chosen.weapon)
    attack = scene.attack(chosen.actor, weapon.stats, chosen.options, chosen.targets[0], weapon.name)
    priced = (rule for rule in attack.options.fields.values() if rule.priced and applies(rule, attack))
    if any(answers_to(sight, rule, attack) for rule in priced):
        return None  # Its chips show odds too.
    odds = forecast(sight, attack, guessed_defense(values), targets=chosen.targets)
    # Only the whole form says why it cannot be rolled.
    return (odds.text, stamp) if odds.brief else None


def guessed_defense(values: QueryDict) -> int | None:
    typed = values.get("against", "")
    return int(typed) if typed.isdecimal() and len(typed) <= len(str(MAX_DEFENSE)) else None
