"""The form that says who else an attack reaches."""

from ..play.cards.command import current
from ..play.cards.spreading import SpreadTo, reach_named
from .corrections import CardForm


class SpreadForm(CardForm):
    title, submit, gives = "Who else?", "Apply", SpreadTo

    def build(self) -> None:
        spread, choices, most = reach_named(self.sight, current(self.sight, self.card), self.query.get("name", ""))
        self.about = spread.question
        label = "Any of these" if most == len(choices) else f"Up to {most}"
        self.add_characters("targets", label, (self.scene.members[key] for key in choices), initial=choices[:most])

    def command(self) -> SpreadTo:
        return SpreadTo(self.card, self.query.get("name", ""), self.targets)
