"""What Invite needs to offer the machine's addresses."""

from dataclasses import dataclass

from django import template
from django.http import HttpRequest

from characters import links

register = template.Library()


@dataclass(frozen=True)
class AddressChoice:
    adapters: dict[str, str]
    """The name of the adapter that has each address."""
    in_use: str
    is_chosen: bool


@register.simple_tag
def address_choice(request: HttpRequest) -> AddressChoice | None:
    """None if there is nothing to choose."""
    adapters, chosen = links.addresses(), links.chosen_address()
    if len(adapters) < 2 and not chosen:
        return None
    return AddressChoice(adapters, links.host_for(request), bool(chosen))
