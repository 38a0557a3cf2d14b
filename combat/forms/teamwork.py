"""Forms for joining in another's roll."""

from collections.abc import Container

from ..display.cards import card_for
from ..display.forecast import forecast
from ..log.entries import DeclaredAttack
from ..play.cards.teamwork import Help, Join, UseOtherRoll, ways_to_join
from ..rules.teamwork import GROUP, HELPERS, PARTNER
from .base import Label, TableForm, chips
from .corrections import CardForm
from .options import chosen_options, option_fields

NOT_FOR_A_JOINER = (HELPERS, PARTNER, GROUP, "using")


class HelpForm(TableForm):
    title, submit, gives = "Help", "Help", Help

    def command(self) -> Help:
        return Help(self.query.get("card", ""), self.character(), self.roll_settings())


class JoinForm(TableForm):
    title, submit, gives = "Join in", "Roll", Join

    def build(self) -> None:
        join = Join(self.query.get("card", ""), self.character())
        head = join.head(self.sight)
        join.check_card(self.sight, head)
        declared = join.roll(self.sight, head)
        ways = ways_to_join(self.scene, declared, join.character)
        odds = self._odds(declared.targets[0], ways) if isinstance(declared, DeclaredAttack) else {}
        choices = ((key, Label(name, odds.get(key, ""))) for key, name in ways.items())
        self.fields["with"] = chips("With", choices, initial=next(iter(ways)))
        options = option_fields(self.sight, self.scene.attempt(join.character, self.scene.rules.options()))
        self.fields.update({name: each for name, each in options.items() if name not in NOT_FOR_A_JOINER})
        self.add_roll_settings(secrecy=False)
        card = card_for(self.sight, head, buttons=False)
        self.about = card.sentence if card else ""

    def _odds(self, target: str, ways: Container[str]) -> dict[str, str]:
        """Of the partner's own roll hitting, with each weapon."""
        key, options = self.character(), self.scene.rules.options()
        weapons = (each for each in self.scene.weapons(key) if each.key in ways and self.sight.sees(target))
        attacks = {each.key: self.sight.attack(key, each.stats, options, target, each.name) for each in weapons}
        return {weapon: forecast(self.sight, attack, None).brief for weapon, attack in attacks.items()}

    def command(self) -> Join:
        cleaned = self.cleaned_data
        options = chosen_options(self.scene.rules.options, cleaned)
        return Join(self.query.get("card", ""), self.character(), cleaned["with"], options, self.roll_settings())


class OtherRollForm(CardForm):
    title, submit, gives = "Use the other roll", "Use the other roll", UseOtherRoll
