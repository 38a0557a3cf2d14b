"""Forms for joining in another's roll."""

from ..display.cards import card_for
from ..play.teamwork import Help, Join, UseOtherRoll, ways_to_join
from ..rules.teamwork import GROUP, HELPERS, PARTNER
from .base import TableForm, chips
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
        ways = ways_to_join(self.scene, join.roll(self.sight, head), join.character)
        self.fields["with"] = chips("With", ways.items(), initial=next(iter(ways)))
        options = option_fields(self.sight, self.scene.attempt(join.character, self.scene.rules.options()))
        self.fields.update({name: each for name, each in options.items() if name not in NOT_FOR_A_JOINER})
        self.add_roll_settings(secrecy=False)
        card = card_for(self.sight, head, buttons=False)
        self.about = card.sentence if card else ""

    def command(self) -> Join:
        cleaned = self.cleaned_data
        options = chosen_options(self.scene.rules.options, cleaned)
        return Join(self.query.get("card", ""), self.character(), cleaned["with"], options, self.roll_settings())


class OtherRollForm(CardForm):
    title, submit, gives = "Use the other roll", "Use the other roll", UseOtherRoll
