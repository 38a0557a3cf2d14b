"""Forms that save only what was changed on their page, so that a page left open undoes nobody else's work."""

from contextlib import suppress
from typing import Any

from django import forms
from django.core import signing
from django.forms.models import BaseInlineFormSet

SHOWN = "as_shown"


class EditsForm(forms.ModelForm[Any]):
    """The page carries the values that it first showed. A post without them is compared with those stored."""

    as_shown = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.is_new: bool = self.instance._state.adding
        self.prepare()
        self.shown: dict[str, Any] = {}
        """In a post: the values that its page first showed, if it says."""
        signer = signing.Signer(salt=SHOWN)
        if self.is_bound:
            sealed = self[SHOWN].data or ""
            with suppress(signing.BadSignature):
                self.shown = signer.unsign_object(sealed)
            self.initial = {**self.initial, **self.shown, SHOWN: sealed}
        elif not self.is_new:
            shown = {
                name: field.prepare_value(self.get_initial_for_field(field, name))
                for name, field in self.fields.items()
                if name != SHOWN
            }
            self.initial = {**self.initial, SHOWN: signer.sign_object(shown, compress=True)}

    def prepare(self) -> None:
        """Settle the fields and their initial values, before those are noted."""

    def is_edited(self, name: str) -> bool:
        return self.is_new or name in self.changed_data

    def clean(self) -> dict[str, Any] | None:
        for column in self.instance._meta.fields:
            if column.name in self.cleaned_data and not column.primary_key and not self.is_edited(column.name):
                self.cleaned_data[column.name] = getattr(self.instance, column.name)
        return super().clean()


class EditsFormSet(BaseInlineFormSet[Any, Any, Any]):
    """A row that was deleted while the page was open stays deleted, unless it was edited on that page."""

    def add_fields(self, form: Any, index: int | None) -> None:
        super().add_fields(form, index)
        if self.is_bound and index is not None and index < self.initial_form_count() and form.is_new:
            # Django's own field would refuse the id, with an error that the page does not show.
            form.fields["id"] = forms.CharField(widget=forms.HiddenInput)
            form.initial["id"] = form.data.get(form.add_prefix("id"))
            form.empty_permitted = True

    def save_new_objects(self, commit: bool = True) -> list[Any]:
        added = super().save_new_objects(commit)
        for form in self.initial_forms:
            if form.is_new and form.has_changed() and form not in self.deleted_forms:
                added.append(self.save_new(form, commit))
        return added
