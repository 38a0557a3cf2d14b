from django.contrib import admin
from django.templatetags.static import static
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from characters.limits import limit_sign_ins
from characters.views import first_gm, invitations, joining
from combat.views import errors, import_campaign

urlpatterns = [
    re_path(r"^(?P<kind>gm|play|tv)/(?P<address>[a-z0-9]+)/", include("combat.views.urls")),
    path("", joining.home, name="home"),
    path("join/<slug:code>/", joining.join, name="join"),
    path("join/<slug:code>/new/", joining.join_as_new, name="join_as_new"),
    path("join/<slug:code>/waiting/", joining.await_seat, name="await_seat"),
    path("join/<slug:code>/portraits/<slug:key>.webp", joining.picture, name="join_picture"),
    path("seat/<slug:secret>/", joining.take_seat, name="seat"),
    path("invitation/<slug:code>/", invitations.invitation, name="invitation"),
    path("setup/<slug:code>/", first_gm.setup, name="setup"),
    path("favicon.ico", RedirectView.as_view(url=static("tohit/icon.svg"))),
    path("admin/import-campaign/", admin.site.admin_view(import_campaign.page), name="import_campaign"),
    path("admin/login/", limit_sign_ins(admin.site.login)),
    # The admin's "view on site" redirect would give any GM the address of anyone's table.
    re_path("^admin/r/", errors.not_found),
    path("admin/", admin.site.urls),
]

handler400 = "combat.views.errors.bad_request"
handler403 = "combat.views.errors.forbidden"
handler404 = "combat.views.errors.not_found"
handler500 = "combat.views.errors.server_error"
