"""Django's settings, from the environment. docs/reference.md lists the variables."""

import os
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from .hosting import addresses, environment
from .hosting.connection import database_settings

DATA_DIR = environment.data_folder()
PUBLIC_URL = environment.public_url()
TUNNEL_URL = environment.tunnel_url(os.environ.get("TOHIT_TUNNEL_URL", ""))
DISCORD_ORIGIN = environment.discord_origin()
# What the GM may choose among on Invite. There is no choice once a setting or `tohit serve --host` has named one.
LAN_ADDRESSES = {} if PUBLIC_URL or "TOHIT_LAN_ADDRESS" in os.environ else addresses.lan_addresses()
# Where phones reach this machine, for links made on the GM's own laptop. `tohit serve` empties it on loopback.
LAN_ADDRESS = os.environ.get("TOHIT_LAN_ADDRESS", next(iter(LAN_ADDRESSES), ""))

SECRET_KEY = environment.secret_key(DATA_DIR)
DEBUG = os.environ.get("TOHIT_DEBUG") == "1"
ALLOWED_HOSTS = [*addresses.own_hosts(), *environment.extra_hosts()]
ALLOWED_HOSTS += filter(None, [LAN_ADDRESS, environment.host_of(PUBLIC_URL), environment.host_of(TUNNEL_URL)])
TRUSTED_PROXIES = environment.trusted_proxies()
CSRF_TRUSTED_ORIGINS = [url for url in (PUBLIC_URL, TUNNEL_URL) if url]
CSRF_FAILURE_VIEW = "combat.views.errors.csrf_failure"
# Over plain HTTP, browsers ignore this header and log an error about it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if PUBLIC_URL.startswith("https:") else None
if PUBLIC_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        **dict.fromkeys(("default-src", "base-uri", "frame-ancestors"), ("'none'",)),
        **dict.fromkeys(
            ("script-src", "style-src", "img-src", "connect-src", "manifest-src", "form-action"), ("'self'",)
        ),
    }
}

# In the wheel these two folders are inside this package; in a checkout they are beside it.
_PACKAGE = Path(__file__).resolve().parent
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

INSTALLED_APPS = [
    "config",  # First, so that its `runserver` is the one that runs.
    "characters",
    "combat",
    "characters.apps.ToHitAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "crispy_forms",
    "django_htmx",
]
MIDDLEWARE = [
    "config.hosting.tls.secure_cookies",  # First, so that it sees every cookie.
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "config.hosting.tls.guard_tunnel",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
CRISPY_ALLOWED_TEMPLATE_PACKS = ["controls"]
CRISPY_TEMPLATE_PACK = "controls"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True


DATABASES = {"default": database_settings(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

LOGIN_URL = "admin:login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"} for name in ("MinimumLength", "CommonPassword")
]
RATE_LIMITS = os.environ.get("TOHIT_RATE_LIMITS") != "off"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
# By the pair: by name alone a stranger could lock a GM out, and by address alone one GM could lock a hall out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_CALLABLE = "combat.views.errors.locked_out"
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_ENABLE_ADMIN = False

USE_I18N = False
TIME_ZONE = "UTC"
# A character with 40 weapons posts about 25 fields for each.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5_000
# The gateway has already capped the request. Only a long campaign's export is larger, and goes to a temporary file.
FILE_UPLOAD_MAX_MEMORY_SIZE = 12 * 1024 * 1024

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler", "level": "ERROR"}},
    "root": {"handlers": ["console"]},
    # A stranger could fill the console with these. Whoever sent the request is told what was wrong with it.
    "loggers": {"django.security": {"level": "CRITICAL"}},
}
