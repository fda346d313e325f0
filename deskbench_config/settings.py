"""Every setting that an operator can change is an environment variable; docs/hosting.md lists them."""

from pathlib import Path

from deskbench import __version__, judge
from deskbench_config import apps
from deskbench_config import environment as env

DESKBENCH_HOME = env.home()
DESKBENCH_ACCESS = env.choice("DESKBENCH_ACCESS", "open", "keys")
DESKBENCH_DEFAULT_ENV = env.text("DESKBENCH_DEFAULT_ENV", "schemeenv")
DESKBENCH_DEFAULT_VERSION = env.choice("DESKBENCH_DEFAULT_VERSION", "newest", "oldest")
DESKBENCH_MAX_SOCKETS = env.number("DESKBENCH_MAX_SOCKETS", 4096)
DESKBENCH_MAX_REQUESTS = env.number("DESKBENCH_MAX_REQUESTS", 2048)
DESKBENCH_BODY_SECONDS = max(env.number("DESKBENCH_BODY_SECONDS", 60), 1)
DESKBENCH_MAX_BUFFERED_MB = max(env.number("DESKBENCH_MAX_BUFFERED_MB", 64), 16)
DESKBENCH_MAX_DOWNLOADS = env.number("DESKBENCH_MAX_DOWNLOADS", 32)
DESKBENCH_MAX_QUEUED_WRITES = env.number("DESKBENCH_MAX_QUEUED_WRITES", 32_768)
DESKBENCH_CACHED_EPISODES = env.number("DESKBENCH_CACHED_EPISODES", 16_384)
DESKBENCH_EXPIRE_HOURS = max(env.number("DESKBENCH_EXPIRE_HOURS", 24), 1)
DESKBENCH_METRICS_TOKEN = env.text("DESKBENCH_METRICS_TOKEN")
DESKBENCH_FRAME_ANCESTORS = env.words("DESKBENCH_FRAME_ANCESTORS")

DESKBENCH_BASELINES = env.switch("DESKBENCH_BASELINES", True)
DESKBENCH_SIGNUP = env.switch("DESKBENCH_SIGNUP", True)
DESKBENCH_INSTALL_FROM = env.text("DESKBENCH_INSTALL_FROM")
DESKBENCH_DAILY_SUBMISSIONS = max(env.number("DESKBENCH_DAILY_SUBMISSIONS", 5), 1)
DESKBENCH_DAILY_EPISODES = env.number("DESKBENCH_DAILY_EPISODES", 1000)
LOGIN_URL, LOGIN_REDIRECT_URL, LOGOUT_REDIRECT_URL = "login", "account", "board"

JUDGE_MODEL = env.text("JUDGE_MODEL")
JUDGE_DAILY_LIMIT = env.number("JUDGE_DAILY_LIMIT", 1000)
JUDGE_WAIT_SECONDS = env.number("JUDGE_WAIT_SECONDS", judge.WAIT_SECONDS)
JUDGE_CONCURRENCY = max(env.number("JUDGE_CONCURRENCY", judge.CONCURRENCY), 1)
JUDGE_TIMEOUT_SECONDS = max(env.number("JUDGE_TIMEOUT_SECONDS", judge.TIMEOUT_SECONDS), 1)

# Workers. A message only wakes a worker, so there are no results to keep and a lost message does no harm.
CELERY_BROKER_URL = env.text("CELERY_BROKER_URL", "embedded://localhost")
env.check_broker(CELERY_BROKER_URL)
CELERY_BROKER_USE_SSL = env.broker_tls(CELERY_BROKER_URL)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 5, "socket_timeout": 10, "socket_keepalive": True}
CELERY_TASK_DEFAULT_QUEUE = "default"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
DESKBENCH_LEASE_SECONDS = max(env.number("DESKBENCH_LEASE_SECONDS", 15), 1)

DEBUG = False
SECRET_KEY = env.secret_key(DESKBENCH_HOME)
ALLOWED_HOSTS = env.words("DESKBENCH_ALLOWED_HOSTS", "*")
DATABASES = {"default": env.database(DESKBENCH_HOME)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
ROOT_URLCONF = "deskbench_config.urls"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = list(apps.INSTALLED_APPS)

MIDDLEWARE = [
    "deskbench_config.middleware.answer_scrapes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "deskbench_config.middleware.content_security_policy",
    "deskbench_config.middleware.refuse_nul",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "deskbench_config.middleware.RefuseImpossibleIds",
]

# The wheel carries the checkout's templates/ inside this package.
_PACKAGE = Path(__file__).resolve().parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [(_PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent) / "templates"],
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

# Static files are served from inside the installed packages, so there is no collectstatic step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

if env.switch("DESKBENCH_HTTPS", False):
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    # OpenEnv's task routes are play routes, and those answer on the server's own port too.
    SECURE_REDIRECT_EXEMPT = [r"/(splits|tasks|num_tasks|task|task_range)$"]
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    if DESKBENCH_FRAME_ANCESTORS:
        # Inside another site's frame, a browser sends no other cookies.
        SESSION_COOKIE_SAMESITE = CSRF_COOKIE_SAMESITE = "None"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "episodes.api.authentication.KeyAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["episodes.api.formats.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["episodes.api.formats.JsonRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "episodes.api.formats.AlwaysJson",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "episodes.api.pagination.NewestFirst",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "episodes.api.errors.error_response",
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Deskbench",
    "DESCRIPTION": "Play service-desk episodes, and read their records.",
    # OpenEnv reads the version of its own protocol here.
    "VERSION": "1.0.0",
    "EXTENSIONS_INFO": {"x-deskbench-version": __version__},
    "OAS_VERSION": "3.1.0",
    "SORT_OPERATIONS": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {"EpisodeStatusEnum": "episodes.models.Episode.Status"},
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "deskbench_config.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {
        "handlers": ["stderr"],
        "level": env.choice("DESKBENCH_LOG_LEVEL", "warning", "debug", "info", "error").upper(),
    },
    "loggers": {
        "django": {"handlers": [], "propagate": True, "level": "INFO"},
        "django.request": {"level": "ERROR"},
        # At lower levels these write out request headers and whole URLs, and so keys.
        **{name: {"level": "WARNING"} for name in ("openai", "httpx", "httpx2", "httpcore", "httpcore2")},
        **{name: {"level": "WARNING"} for name in ("uvicorn", "websockets")},
    },
}
