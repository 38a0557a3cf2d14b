"""What pages need to offer the ways of reaching the server."""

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
    if (len(adapters) < 2 and not chosen) or not links.may_choose_address(request):
        return None
    return AddressChoice(adapters, links.host_for(request), bool(chosen))


@register.inclusion_tag("combat/_other_link.html")
def other_link(request: HttpRequest, path: str) -> dict[str, links.OtherLink | None]:
    """Goes under a link. It draws nothing unless there is a tunnel."""
    return {"other": links.other_link(request, path)}
