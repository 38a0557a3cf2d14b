"""What the rules have no say in: plain dice, and notes."""

from dataclasses import dataclass

from ..log.entries import DeclaredDice
from ..log.sight import Sight
from ..rules.creature import Ruling
from ..rules.dice.notation import parse
from ..rules.errors import Refused
from ..rules.expression import pools
from .command import Command, Context
from .rolling import USUAL, RollSettings, roll

MAX_NOTE = 1_000


@dataclass(frozen=True)
class RollDice(Command):
    """A pasted /gmroll makes it secret, whatever the settings say."""

    for_players = True

    notation: str
    settings: RollSettings = USUAL

    def carry_out(self, context: Context) -> None:
        notation, declared = parse(self.notation), DeclaredDice(actor=context.viewer.character, notation=self.notation)
        sizes = sorted({pool.sides for pool in pools(notation.dice)})
        roll(context, "dice", declared, self.settings, f"dice {' '.join(map(str, sizes[:3]))}", notation.secrecy)


@dataclass(frozen=True)
class WriteNote(Command):
    for_players = True

    text: str
    private: bool = False

    def check(self, sight: Sight) -> None:
        if not 0 < len(self.text) <= MAX_NOTE:
            raise Refused(f"A note has from 1 to {MAX_NOTE:,} characters, and this has {len(self.text):,}.")

    def carry_out(self, context: Context) -> None:
        context.record(Ruling(), "note", self.text, "gm" if self.private else "public")
