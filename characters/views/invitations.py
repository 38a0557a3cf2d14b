"""The one-time link that makes someone a co-GM, with the account that they have or with a new one."""

from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import IntegrityError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from combat.rules.errors import Refused

from ..access import run_by, runs
from ..gms import changes
from ..gms.forms import NameForm
from ..gms.models import Invitation
from ..limits import limit_sign_ins, trying
from .accounts import account_form, sign_in


@never_cache
@limit_sign_ins
def invitation(request: HttpRequest, code: str) -> HttpResponse:
    user = request.user if isinstance(request.user, User) and request.user.is_staff else None
    try:
        with trying(request, code):
            if user and (own := run_by(user.pk).filter(invitations__code=code, invitations__taken_by__user=user)):
                return redirect(own[0])
            found = get_object_or_404(changes.open_invitations().select_related("campaign"), code=code)
        return _page(request, found, user)
    except (Http404, changes.Spent):
        return render(request, "characters/invitation_gone.html", status=404)


def _page(request: HttpRequest, invitation: Invitation, user: User | None) -> HttpResponse:
    campaign, data = invitation.campaign, request.POST if request.method == "POST" else None
    form, account = NameForm(data), None if user else account_form(data)
    if user and runs(user.pk, campaign):
        return render(request, "characters/invitation.html", {"campaign": campaign, "runs_it": True})
    if account:
        # It is not the first field here.
        account.fields["username"].widget.attrs["autofocus"] = False
    if form.is_valid() and (account is None or account.is_valid()) and _accept(request, invitation, form, account):
        return redirect(campaign)
    owner = campaign.gms.filter(user=campaign.owner_id).first()
    context = {"campaign": campaign, "owner": owner, "form": form, "account": account}
    return render(request, "characters/invitation.html", context)


def _accept(
    request: HttpRequest, invitation: Invitation, form: NameForm, account: UserCreationForm[User] | None
) -> bool:
    """If not, the forms say why."""
    user = account.save(commit=False) if account else User.objects.get(pk=request.user.pk or 0)
    try:
        changes.accept(invitation, user, form.cleaned_data["name"])
    except Refused as reason:
        form.add_error("name", str(reason))
        return False
    except IntegrityError:
        if account is None:
            raise
        account.add_error("username", "Someone has just taken that username.")
        return False
    if account:
        sign_in(request, user)
    return True
