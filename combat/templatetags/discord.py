"""What the campaign's page and the recap need to show about Discord."""

from django import template

from ..discord.status import recap_status, status_of

register = template.Library()
register.simple_tag(status_of, name="discord_status")
register.simple_tag(recap_status, name="discord_recap_status")
