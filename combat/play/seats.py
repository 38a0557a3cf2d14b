"""The GM's say over who sits where, and over the links that let people in.

Each command writes a silent entry, so that its token works only once.
"""

from dataclasses import dataclass
from typing import Literal

from characters.models import Campaign, Claim, Seat, new_code
from characters.seating import claims_at

from ..log.sight import Sight
from ..rules.creature import Ruling
from ..rules.errors import Refused
from .command import Command, Context


@dataclass(frozen=True)
class SeatCommand(Command):
    character: str

    def check(self, sight: Sight) -> None:
        member = sight.scene.members.get(self.character)
        if member is None or not member.seat:
            raise Refused("Nobody has that seat now.")

    def seat(self, campaign_id: int) -> Seat:
        return Seat.objects.get(character__campaign=campaign_id, character__key=self.character)


@dataclass(frozen=True)
class MoveSeat(SeatCommand):
    """Lock the old phone out, and keep the seat for whoever opens its new link."""

    def carry_out(self, context: Context) -> None:
        self.seat(context.viewer.campaign_id).move()
        context.record(Ruling(), kind="edit")


@dataclass(frozen=True)
class FreeSeat(SeatCommand):
    """Lock the phone out, and offer its character on the join page again."""

    def carry_out(self, context: Context) -> None:
        self.seat(context.viewer.campaign_id).delete()
        context.record(Ruling(), kind="edit")


@dataclass(frozen=True)
class FreeAllSeats(Command):
    def carry_out(self, context: Context) -> None:
        Seat.objects.filter(character__campaign=context.viewer.campaign_id).delete()
        context.record(Ruling(), kind="edit")


@dataclass(frozen=True)
class AnswerClaim(Command):
    """Approving a "That's me" moves the seat to the phone that asked, and so turns down any other that did."""

    claim: str
    approve: bool

    def check(self, sight: Sight) -> None:
        self._waiting(sight.viewer.campaign_id)

    def carry_out(self, context: Context) -> None:
        claim = self._waiting(context.viewer.campaign_id)
        if self.approve:
            Seat.objects.filter(phone=claim.phone).update(phone=None)
            claim.seat.move(claim.phone)
        else:
            claim.delete()
        context.record(Ruling(), kind="edit")

    def _waiting(self, campaign_id: int) -> Claim:
        for claim in claims_at(campaign_id):
            if claim.key == self.claim:
                return claim
        raise Refused("That phone is no longer waiting.")


@dataclass(frozen=True)
class ChangeLink(Command):
    """The old link stops working. Nobody loses a seat."""

    link: Literal["join_code", "tv_code"]

    def carry_out(self, context: Context) -> None:
        campaign = Campaign.objects.get(pk=context.viewer.campaign_id)
        setattr(campaign, self.link, new_code())
        campaign.save(update_fields=[self.link])
        if self.link == "join_code":
            # Those who are waiting came by the old link.
            claims_at(campaign.pk).delete()
        context.record(Ruling(), kind="edit")
