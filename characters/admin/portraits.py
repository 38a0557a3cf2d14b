"""A portrait on a character's page in the admin."""

from contextlib import suppress
from hashlib import sha256
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from ..models import Character
from ..portraits.avatars import avatar_for
from ..portraits.fields import PICKER, PictureField
from ..portraits.keeping import lookalikes, set_portrait
from ..portraits.pictures import BadPicture, square_of

PORTRAIT = "picture"


class Squared(SimpleUploadedFile):
    """An upload that has been through `square_of`. By its name, `once` tells one picture from another."""

    def __init__(self, square: bytes) -> None:
        super().__init__(sha256(square).hexdigest(), square)


class PortraitInput(forms.FileInput):
    """With the portrait that the character has now, and a box to remove that."""

    def __init__(self, character: Character | None) -> None:
        super().__init__(PICKER)
        self.character = character

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        """False, to remove it."""
        return False if f"{name}-remove" in data and name not in files else files.get(name)

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        context = {"picker": super().render(name, None, attrs, renderer), "name": name, "removing": value is False}
        if (each := self.character) and each.portrait:
            face = avatar_for(each.key, each.name, each.role, (), each.portrait)
            context |= {"face": face, "base": each.campaign.get_absolute_url()}
        return render_to_string("admin/_portrait.html", context)


class PortraitField(PictureField):
    """Cleans to a square; to no bytes, if it is to be removed; or to None, if it is to stay as it is."""

    def __init__(self, character: Character | None) -> None:
        super().__init__(label="Portrait", required=False)
        self.widget, self.help_text = PortraitInput(character), ""

    def clean(self, data: Any, initial: Any = None) -> bytes | None:
        if isinstance(data, Squared):
            return bytes(data.read())
        return b"" if data is False else super().clean(data)


class WithPortrait(admin.ModelAdmin[Any]):
    """For the characters' admin, which names its `form` to `get_form`."""

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # A photo is slow to decode, and the admin's transaction holds up every roll on SQLite.
        if upload := request.FILES.get(PORTRAIT):
            with suppress(BadPicture):
                request.FILES[PORTRAIT] = Squared(square_of(upload))
        return super().changeform_view(request, *args, **kwargs)

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        kwargs["form"] = type(kwargs["form"].__name__, (kwargs["form"],), {PORTRAIT: PortraitField(obj)})
        return super().get_form(request, obj, change, **kwargs)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if isinstance(request.FILES.get(PORTRAIT), Squared):
            context["adminform"].form.add_error(PORTRAIT, "Choose the picture again: a browser does not keep it.")
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Character, form: Any, change: bool) -> None:
        """An original's copies follow it. A copy changes alone."""
        super().save_model(request, obj, form, change)
        if (square := form.cleaned_data.get(PORTRAIT)) is not None:
            try:
                set_portrait([obj, *([] if obj.group else lookalikes(obj))], square)
            except BadPicture as reason:
                messages.warning(request, f"The portrait was not changed. {reason}")
