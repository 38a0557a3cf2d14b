"""A new account, for the first GM or for one who is invited."""

from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, QueryDict


def account_form(data: QueryDict | None) -> UserCreationForm[User]:
    form: UserCreationForm[User] = UserCreationForm(data)
    for field in form.fields.values():
        field.help_text = ""
    form.fields["password1"].help_text = "At least 8 characters."
    return form


def sign_in(request: HttpRequest, user: User) -> None:
    """There are several backends, and none has seen this account yet, so one must be named."""
    login(request, user, "django.contrib.auth.backends.ModelBackend")
