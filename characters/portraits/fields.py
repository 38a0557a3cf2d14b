"""The form field that takes a picture."""

from typing import Any

from django import forms

from .pictures import KINDS, MAX_BYTES, TOO_MANY_BYTES, BadPicture, square_of

# An iPhone turns its HEIC photos into JPEG for a field that does not ask for them by name.
PICKER = {"accept": "image/*", "data-most-bytes": MAX_BYTES, "data-too-large": TOO_MANY_BYTES}
HELP = f"A {KINDS} of up to {MAX_BYTES // 1024**2} MB. Its middle is kept, as a square."


class PictureField(forms.FileField):
    """Cleans to the bytes of a portrait, or to None if no file was chosen."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(help_text=HELP, widget=forms.FileInput(PICKER), **kwargs)

    def clean(self, data: Any, initial: Any = None) -> bytes | None:
        upload = super().clean(data)
        try:
            return square_of(upload) if upload else None
        except BadPicture as reason:
            raise forms.ValidationError(str(reason)) from None
