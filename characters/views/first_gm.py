"""The one-time link that creates the first GM, so that no install ever has a default password."""

from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare, salted_hmac
from django.views.decorators.cache import never_cache

from ..access import seat_of
from ..demo import unowned_demos
from ..limits import trying
from ..links import through_tunnel
from .accounts import account_form, sign_in


def setup_code() -> str:
    """Empty once there is a GM. It comes from the secret key, so every process knows it and none stores it."""
    if User.objects.exists():
        return ""
    return salted_hmac("tohit.setup", "first GM", algorithm="sha256").hexdigest()[:32]


@never_cache
def setup(request: HttpRequest, code: str) -> HttpResponse:
    if through_tunnel(request):
        advice = "Open the link that the server's console gives, on the server's own network."
        words = {"title": "The first GM cannot be created through the tunnel", "advice": advice}
        return render(request, "problem.html", words, status=403)
    with trying(request, code):
        if not constant_time_compare(code, setup_code()):
            raise Http404
    form = account_form(request.POST or None)
    demos = {each.key: each for each in unowned_demos()}
    if not form.is_valid():
        form.initial["username"] = "gm"
        # The demo that this browser has been playing in comes first.
        tried = (each for each in demos.values() if seat_of(request, each.key))
        demo = next(tried, None) or next(iter(demos.values()), None)
        return render(request, "characters/setup.html", {"form": form, "demo": demo})
    user = form.save(commit=False)
    user.is_staff = user.is_superuser = True
    with transaction.atomic():
        # Two posts at once must queue, and there is no user's row to lock yet.
        ContentType.objects.select_for_update().filter(app_label="auth", model="user").first()
        if not setup_code():
            raise Http404
        user.save()
    sign_in(request, user)
    return redirect(demos.get(request.POST.get("demo", ""), "admin:index"))
