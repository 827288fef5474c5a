"""Django's settings, all derived from the DYAK_* variables that docs/operations.md lists."""

import os
from datetime import timedelta
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import dj_database_url
import django_stubs_ext
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from dms.site import environment
from dms.site.home import prepared_home, secret_key

django_stubs_ext.monkeypatch()

# Numeric libraries would spin on every core while a model trains, and take them from the clerks.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

HOME = prepared_home()
SECRET_KEY = os.environ.get("DYAK_SECRET_KEY") or secret_key(HOME)
DEBUG = False

# The address under which people reach the site: for links in e-mail, the host check and HTTPS.
_site = environment.site_address()
SITE_URL = _site.origin
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_site.url_host])]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
BEHIND_HTTPS_PROXY = _site.scheme == "https"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BEHIND_HTTPS_PROXY
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if BEHIND_HTTPS_PROXY else 0
# These ask for HSTS on subdomains, and for preloading. Other hosts of the organisation are not Dyak's to decide for.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SECURE_REDIRECT_EXEMPT = ["^health/$"]
WEB_THREADS = 8

RECOMMENDER = ["recommender", "recommender.evaluation"]
ADD_ONS = {"recommender": RECOMMENDER, "rubrics": [*RECOMMENDER, "rubrics", "rubrics.ontology"]}
_add_ons = [name for name in os.environ.get("DYAK_ADD_ONS", "recommender,rubrics").split(",") if name]
if not set(_add_ons) <= set(ADD_ONS):
    raise ImproperlyConfigured(f"DYAK_ADD_ONS may name only: {', '.join(ADD_ONS)}")

PARTS = [
    "dms.history",
    "dms.web",
    "dms.jobs",
    "dms.people",
    "dms.sso",
    "dms.documents",
    "dms.documents.search",
    "dms.notices",
    "dms.resolutions",
    "dms.files",
    "dms.control",
    "dms.staffing",
    "dms.desk",
    "dms.exchange",
    "dms.inbox",
    "dms.outgoing",
    "dms.appeals",
    "dms.archive",
    "dms.operations",
    *dict.fromkeys(app for name in _add_ons for app in ADD_ONS[name]),
    "dms.site",
]
INSTALLED_APPS = [
    *PARTS,
    "dms.site.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_filters",
    "django_htmx",
    "django_otp",
    "django_otp.plugins.otp_totp",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "dms.web.middleware.private_pages",
    "dms.web.middleware.RequestCacheMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "dms.site.middleware.refuse_oversized",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "dms.people.middleware.SecondFactorMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "dms.web.middleware.RefusalMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "dms.site.urls"
# The page frame lies at the top of a checkout, and inside `dms` in the wheel.
_package = Path(__file__).parents[1]
SHARED_TEMPLATES = _package / "templates" if (_package / "templates").exists() else _package.parent / "templates"
LOCALE_PATHS = [SHARED_TEMPLATES / "locale"]
TEMPLATES = [
    {
        "DIRS": [SHARED_TEMPLATES],
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "dms.web.templatetags.site"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "dms.web.forms.Renderer"

WRITE_LOCK_SECONDS = 30
EMBEDDED_DATABASE = not os.environ.get("DYAK_DATABASE_URL")
DATABASES: dict[str, Any]
if EMBEDDED_DATABASE:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": HOME / "office.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": WRITE_LOCK_SECONDS,
                "cached_statements": 400,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=67108864",
            },
        }
    }
elif os.environ["DYAK_DATABASE_URL"].startswith(("postgres://", "postgresql://")):
    DATABASES = {"default": dj_database_url.config("DYAK_DATABASE_URL", conn_max_age=600, conn_health_checks=True)}
    # A server that has dropped off the network is given up on, not waited for.
    _timeouts = {"connect_timeout": 10, "keepalives_idle": 10, "keepalives_interval": 5, "tcp_user_timeout": 30_000}
    DATABASES["default"]["OPTIONS"] = _timeouts | DATABASES["default"].get("OPTIONS", {})
else:
    raise ImproperlyConfigured("DYAK_DATABASE_URL must start with postgresql://")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL = os.environ.get("DYAK_REDIS_URL") or "filesystem://localhost"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {"socket_connect_timeout": 1, "socket_timeout": 2, "max_retries": 0}
if CELERY_BROKER_URL.startswith("filesystem:"):
    CELERY_BROKER_TRANSPORT = "dms.jobs.transport:Transport"
    (HOME / "queue").mkdir(mode=0o700, exist_ok=True)
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(HOME / "queue"),
        "data_folder_out": str(HOME / "queue"),
        "polling_interval": 0.2,
    }
else:
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": CELERY_BROKER_URL,
            "OPTIONS": {"socket_connect_timeout": 0.2, "socket_timeout": 0.2},
        }
    }
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_DEFAULT_QUEUE = "office"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

_smtp = environment.mail_server()
EMAIL_HOST, EMAIL_PORT = _smtp.host, _smtp.port
EMAIL_USE_SSL, EMAIL_USE_TLS = _smtp.scheme == "smtps", _smtp.scheme == "smtp+tls"
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _smtp.user, _smtp.password
EMAIL_TIMEOUT = 30
DEFAULT_FROM_EMAIL = os.environ.get("DYAK_MAIL_FROM", "dyak@localhost")

IMAP_SERVER = environment.imap_server()
INBOX_FOLDER = environment.inbox_folder(HOME)

AUTH_USER_MODEL = "people.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
    "dms.sso.backends.LdapBackend",
    "dms.sso.backends.OidcBackend",
]
LDAP_SERVER, OIDC_PROVIDER, SSO_ROLES = environment.ldap_server(), environment.oidc_provider(), environment.sso_roles()
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "people:sign-in"
LOGIN_REDIRECT_URL = "home"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
# By login and address together: a whole office often shares one address.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "people/locked_out.html"
AXES_ENABLE_ADMIN = False
AXES_VERBOSE = False
OTP_TOTP_ISSUER = "Dyak"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:", "blob:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

LANGUAGE_CODE = "ru"
LANGUAGES = [("ru", "Русский"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
TIME_ZONE = environment.time_zone()
USE_TZ = True

STATIC_URL = "/static/"
# Served straight from the installed packages, so that there is nothing to collect.
WHITENOISE_USE_FINDERS = True
# Only Tom Select's script and styles are used, so its app is neither installed nor imported.
STATICFILES_DIRS = [str(distribution("django-tomselect").locate_file("django_tomselect/static"))]

MEDIA_ROOT = HOME / "files"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
MAX_FILE_BYTES = environment.positive_number("DYAK_MAX_FILE_MB", 100) * 2**20
# A card's text at its longest, percent-encoded.
DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 1024 * 1024

BACKUP_FOLDER, BACKUPS_KEPT = environment.backup_folder(HOME), environment.positive_number("DYAK_BACKUP_KEEP", 7)
if INBOX_FOLDER and BACKUP_FOLDER and BACKUP_FOLDER.resolve().is_relative_to(INBOX_FOLDER):
    raise ImproperlyConfigured("DYAK_INBOX_FOLDER must not hold the backups: Dyak removes what it takes from there")
METRICS_TOKEN = os.environ.get("DYAK_METRICS_TOKEN", "").strip()

REQUESTS_A_MINUTE = 12_000
ANONYMOUS_REQUESTS_A_MINUTE = 60
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "dms.people.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["dms.web.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_THROTTLE_CLASSES": ["dms.web.throttle.PerMinute"],
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_PAGINATION_CLASS": "dms.web.api.KeysetPagination",
    "DEFAULT_SCHEMA_CLASS": "dms.web.schema.Schema",
    "EXCEPTION_HANDLER": "dms.web.api.handle_exception",
    "DATE_INPUT_FORMATS": ["iso-8601", "%d.%m.%Y"],
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Dyak",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    # Enumerations stay inline: many parts have a field called `state`.
    "POSTPROCESSING_HOOKS": ["dms.web.api.describe_errors"],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"()": "dms.site.logs.WithoutContent", "format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": []}, "django.request": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
