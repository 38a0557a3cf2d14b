"""Choosing a character's portrait. It is no part of play, so it gives no command and leaves nothing in the log."""

from typing import Any

from django import forms

from characters.models import Character
from characters.portraits.fields import PictureField
from characters.portraits.keeping import lookalikes, set_portrait
from characters.portraits.pictures import BadPicture


class PortraitForm(forms.Form):
    picture = PictureField(label="Choose a picture", error_messages={"required": "Choose a picture first."})

    def __init__(self, character: Character, *args: Any) -> None:
        super().__init__(*args)
        self.character, self.others = character, lookalikes(character)
        if self.others:
            others = "the other one" if len(self.others) == 1 else f"the {len(self.others)} others"
            self.fields["alike"] = forms.BooleanField(label=f"Also for {others} of its kind", required=False)
            self.initial["alike"] = True
        if "remove" in self.data:
            del self.fields["picture"]

    def save(self) -> bool:
        """If it cannot be done, the reason is put on the form."""
        if not self.is_valid():
            return False
        others = self.others if self.cleaned_data.get("alike") else []
        try:
            set_portrait([self.character, *others], self.cleaned_data.get("picture"))
        except BadPicture as reason:
            self.add_error("picture", str(reason))
        return not self.errors
