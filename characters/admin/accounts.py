"""GMs' accounts, for whoever runs the server. Permissions and groups play no part: a GM has their campaigns."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import Group, User
from django.core.exceptions import ValidationError
from django.http import HttpRequest

admin.site.unregister([Group, User])


class GMForm(UserChangeForm[User]):
    def clean(self) -> dict[str, Any] | None:
        if not (self.cleaned_data.get("is_active") and self.cleaned_data.get("is_superuser")):
            # Locked, or two superusers could each step down on the strength of the other.
            superusers = User.objects.select_for_update().filter(is_active=True, is_staff=True, is_superuser=True)
            if [each.pk for each in superusers.order_by("pk")] == [self.instance.pk]:
                raise ValidationError(
                    "This is the only active superuser, and nobody else could manage accounts. "
                    "Make another GM a superuser first."
                )
        return super().clean()


@admin.register(User)
class GMAdmin(UserAdmin[User]):
    form = GMForm
    fieldsets = ((None, {"fields": ("username", "password", "is_active", "is_superuser")}),)
    list_display = ("username", "is_active", "is_superuser", "last_login")
    list_filter = filter_horizontal = ()

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = True
        super().save_model(request, obj, form, change)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        # The confirmation page would list that GM's campaigns. Make the account inactive instead.
        return False
