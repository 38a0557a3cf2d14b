from django import forms

from combat.rules.fields import MAX_NAME


class NameForm(forms.Form):
    name = forms.CharField(
        label="Your name at the table",
        label_suffix="",
        max_length=MAX_NAME,
        help_text="Players see it on your cards, and it is in exports. They never see your username.",
        widget=forms.TextInput({"autocomplete": "nickname"}),
    )
