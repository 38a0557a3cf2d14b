"""The library's lists and forms."""

from collections.abc import Iterable
from typing import Any, ClassVar

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.http import urlencode

from combat.rules.registry import rulesets
from combat.rules.ruleset import Ruleset

from ..abilities.catalogue import starting_values
from ..forms import CharacterForm, form_for
from ..library import srd
from ..library.models import LibraryAttack, LibraryCreature, LibraryWeapon
from ..library.stock import stock
from . import importing, picking
from .origin import FromCampaign, FromFight, origin_of
from .owned import OWNER
from .records import SHEET_PAGE, WEAPON_PAGE, RecordAdmin, WeaponsInline, catalogue_context, to_weapon, weapon_form

OWNER.update({LibraryCreature: "owner", LibraryWeapon: "owner", LibraryAttack: "creature__owner"})


class RulesetFilter(admin.SimpleListFilter):
    title = parameter_name = "ruleset"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin[Any]) -> Iterable[tuple[str, str]]:
        return [(key, ruleset.name) for key, ruleset in rulesets().items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        return queryset.filter(ruleset=self.value()) if self.value() in rulesets() else queryset.none()


class ShelfAdmin(RecordAdmin):
    """An entry's form depends on its ruleset, so the add page asks for that first."""

    change_list_template = "admin/characters/imports/library.html"
    list_per_page = 50
    actions = ("pick",)
    picker: ClassVar[type[picking.Picker]]

    def ruleset_of(self, request: HttpRequest, obj: Any) -> Ruleset:
        return obj.rules if obj and obj.pk else rulesets()[request.GET["ruleset"]]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.picker.page)
        return [path("pick/", view, name=f"characters_{self.opts.model_name}_pick"), *super().get_urls()]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        stock(request.user.pk or 0)
        has_srd = self.get_queryset(request).filter(source=srd.SOURCE).exists()
        context = {"title": str(self.opts.verbose_name_plural).capitalize(), "credit": srd.CREDIT * has_srd}
        return super().changelist_view(request, context)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if request.GET.get("ruleset") in rulesets():
            return super().add_view(request, f"?ruleset={request.GET['ruleset']}", extra_context)
        links = [(ruleset.name, f"?ruleset={key}") for key, ruleset in rulesets().items()]
        context = {"title": f"Add a {self.opts.verbose_name}: for which rules?", "links": links}
        return TemplateResponse(
            request, "admin/characters/choose.html", self.admin_site.each_context(request) | context
        )

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> HttpResponse:
        response = super().response_add(request, obj, post_url_continue)
        return HttpResponseRedirect(f"?ruleset={obj.ruleset}") if "_addanother" in request.POST else response

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.owner_id, obj.ruleset = request.user.pk, self.ruleset_of(request, obj).key
        super().save_model(request, obj, form, change)

    def _pick_link(self, request: HttpRequest, ids: Iterable[int]) -> str:
        query = urlencode({"ids": ",".join(map(str, ids)), **origin_of(request)})
        return f"{reverse(f'admin:characters_{self.opts.model_name}_pick')}?{query}"

    @admin.action(description="Use the selected %(verbose_name_plural)s in a campaign")
    def pick(self, request: HttpRequest, chosen: QuerySet[Any]) -> HttpResponse | None:
        ids = list(chosen.values_list("pk", flat=True)[: picking.MOST + 1])
        if len(ids) > picking.MOST:
            self.message_user(request, f"Choose at most {picking.MOST} at a time.", messages.ERROR)
            return None
        return HttpResponseRedirect(self._pick_link(request, ids))

    def get_list_display(self, request: HttpRequest) -> Any:
        @admin.display(description="Use")
        def use(entry: Any) -> str:
            link, verb = self._pick_link(request, [entry.pk]), self.picker.verb
            return format_html('<a href="{}" aria-label="{} {}">{}</a>', link, verb, entry, verb)

        name, *rest = self.list_display
        return [name, use, *rest]


class AttackInline(WeaponsInline):
    model, fk_name = LibraryAttack, "creature"
    verbose_name_plural = "attacks and abilities"


@admin.register(LibraryAttack)
class LibraryAttackAdmin(RecordAdmin):
    """The page for the whole of one attack. It is reached from its creature's, and leads back there."""

    change_form_template = WEAPON_PAGE
    fields = ("name",)
    list_display = ("name", "creature")
    list_select_related = ("creature",)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = weapon_form(request, obj.creature.rules, obj, obj.creature)
        return super().get_form(request, obj, change, form=form, **kwargs)

    def response_post_save_change(self, request: HttpRequest, obj: LibraryAttack) -> HttpResponseRedirect:
        return HttpResponseRedirect(reverse("admin:characters_librarycreature_change", args=[obj.creature_id]))


@admin.register(LibraryCreature)
class LibraryCreatureAdmin(ShelfAdmin):
    picker = picking.CreaturePicker
    change_form_template = SHEET_PAGE
    fields = ("name", "role", "challenge", "notes")
    list_display = ("name_and_warning", "defense", "hp", "challenge", "ruleset", "source")
    list_filter = (RulesetFilter, "role", FromCampaign, FromFight)
    search_fields = ("name", "=challenge", "source", "attacks__name")

    def get_queryset(self, request: HttpRequest) -> QuerySet[LibraryCreature]:
        return super().get_queryset(request).prefetch_related("attacks")

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("import/", guarded(importing.import_page), name="characters_import"),
            path("import/template/<key>.csv", guarded(importing.template_file), name="characters_import_template"),
            path("import/srd/", guarded(importing.srd_page), name="characters_fetch_srd"),
            *super().get_urls(),
        ]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        ruleset = self.ruleset_of(request, obj)
        return super().get_form(request, obj, change, form=form_for(CharacterForm, ruleset, ruleset.sheet), **kwargs)

    def response_post_save_change(self, request: HttpRequest, obj: LibraryCreature) -> HttpResponseRedirect:
        return to_weapon(request, obj.attacks) or super().response_post_save_change(request, obj)

    def get_inline_instances(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        inline = AttackInline(self.model, self.admin_site)
        inline.ruleset = self.ruleset_of(request, obj)
        return [inline]

    def defense(self, creature: LibraryCreature) -> int:
        return int(creature.rules.sheet.salvage(creature.sheet)[0].defense)

    @admin.display(description="HP")
    def hp(self, creature: LibraryCreature) -> int:
        return int(creature.rules.sheet.salvage(creature.sheet)[0].max_hp)


@admin.register(LibraryWeapon)
class LibraryWeaponAdmin(ShelfAdmin):
    picker = picking.WeaponPicker
    change_form_template = WEAPON_PAGE
    fields = ("name", "notes")
    list_display = ("name_and_warning", "damage", "ruleset", "source")
    list_filter = (RulesetFilter, FromCampaign, FromFight)
    search_fields = ("name", "source", "stats__damage")

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = weapon_form(request, self.ruleset_of(request, obj), obj, None)
        return super().get_form(request, obj, change, form=form, **kwargs)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        start = starting_values(self.ruleset_of(request, None), request.GET)
        return super().get_changeform_initial_data(request) | start

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if kwargs.get("add"):
            context |= catalogue_context(request, self.ruleset_of(request, None))
        return super().render_change_form(request, context, *args, **kwargs)

    def damage(self, weapon: LibraryWeapon) -> str:
        return str(weapon.rules.weapon.salvage(weapon.stats)[0].damage or "")
