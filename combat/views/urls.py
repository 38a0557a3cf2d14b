"""Every address at a table, after /gm/<key>/, /play/<key>/ or /tv/<code>/."""

from django.urls import path

from ..forms import corrections, fight, rolls, states
from . import acting, address, editing, record, seats, sheets, table

FORMS = {
    "check": rolls.CheckForm,
    "dice": rolls.DiceForm,
    "note": rolls.NoteForm,
    "adjust": rolls.AdjustForm,
    "rest": rolls.RestForm,
    "ask": rolls.AskForm,
    "cancel-request": rolls.CancelRequestForm,
    "start-fight": fight.StartFightForm,
    "end-fight": fight.EndFightForm,
    "add-foes": fight.AddFoesForm,
    "initiative": fight.InitiativeForm,
    "next-turn": fight.NextTurnForm,
    "step-back": fight.StepBackForm,
    "spotlight": fight.SpotlightForm,
    "move-up": fight.MoveUpForm,
    "show": fight.ShowForm,
    "new-session": fight.NewSessionForm,
    "step": states.StepForm,
    "bring-back": states.BringBackForm,
    "tracks": states.SetTracksForm,
    "condition": states.ConditionForm,
    "effect": states.NamedEffectForm,
    "end-status": states.EndStatusForm,
    "undo": corrections.UndoForm,
    "redo": corrections.RedoForm,
    "fix": corrections.FixForm,
    "rejudge": corrections.RejudgeForm,
    "react": corrections.ReactForm,
    "reveal": corrections.RevealForm,
    "damage-dice": corrections.DamageDiceForm,
}

urlpatterns = [
    path("", table.table, name="table"),
    path("attack/", acting.attack, name="attack"),
    path("stream/", table.stream, name="stream"),
    path("here/", table.here, name="here"),
    path("cards/", table.cards, name="cards"),
    path("odds/", table.odds, name="odds"),
    path("sheet/", sheets.sheet, name="sheet"),
    path("edit/", editing.edit_character, name="edit"),
    path("edit/weapon/", editing.edit_weapon, name="add-weapon"),
    path("edit/weapon/<slug:key>/", editing.edit_weapon, name="edit-weapon"),
    path("invite/", seats.invite, name="invite"),
    path("address/", address.choose, name="address"),
    path("claim/", seats.answer_claim, name="claim"),
    path("qr/", seats.join_code, name="qr"),
    path("log/", record.log, name="log"),
    path("recap/", record.recap, name="recap"),
    path("export.md", record.markdown, name="export-markdown"),
    path("export.csv", record.spreadsheet, name="export-csv"),
    path("export.json", record.archive, name="export-json"),
    path("export.json.gz", record.gzipped_archive, name="export-gzip"),
    *(path(f"{name}/", acting.act, {"form_class": form_class}, name=name) for name, form_class in FORMS.items()),
]
