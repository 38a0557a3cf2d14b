"""Makes a form that is sent twice, by a double tap or after a lost reply, count once."""

import json
from collections.abc import Callable
from datetime import timedelta
from hashlib import sha256

from django.contrib import messages
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.utils import timezone

from ..models import Submission

TOKEN = "once"
KEPT_FOR = timedelta(days=7)
POPUP = "popup_response_data"
BUTTONS = ("_save", "_continue", "_addanother")


def once(request: HttpRequest, view: Callable[[], HttpResponse]) -> HttpResponse:
    """Run a view that redirects when it has saved. A repeat gets the first one's answer; a post with no token runs."""
    if not request.POST.get(TOKEN):
        return view()
    fingerprint = _fingerprint(request)
    with transaction.atomic():
        try:
            # A repeat waits here until the first has committed, whichever worker has it.
            with transaction.atomic():
                submission = Submission.objects.create(fingerprint=fingerprint)
        except IntegrityError:
            return _answer_again(request, Submission.objects.get(fingerprint=fingerprint))
        response = view()
        submission.location = response.get("Location", "")
        submission.popup = (getattr(response, "context_data", None) or {}).get(POPUP, "")
        if submission.location or submission.popup:
            submission.save()
        else:
            submission.delete()
    Submission.objects.filter(at__lt=timezone.now() - KEPT_FOR).delete()
    return response


def _fingerprint(request: HttpRequest) -> str:
    """Takes in the answers too: whoever goes back, changes one and saves again means it."""
    answers = sorted(each for each in request.POST.lists() if each[0] not in ("csrfmiddlewaretoken", *BUTTONS))
    files = sorted(
        (field, upload.name, upload.size) for field in request.FILES for upload in request.FILES.getlist(field)
    )
    return sha256(json.dumps([request.user.pk, request.path, answers, files]).encode()).hexdigest()


def _answer_again(request: HttpRequest, first: Submission) -> HttpResponse:
    if first.popup:
        return TemplateResponse(request, "admin/popup_response.html", {POPUP: first.popup})
    messages.success(request, "Saved. The form was sent twice, and counted once.")
    return HttpResponseRedirect(first.location)
