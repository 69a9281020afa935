"""What `wagtail start` makes, with nothing fetched from elsewhere."""

from website.settings.dev import *  # noqa: F403
from website.settings.dev import MIDDLEWARE

WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
AUTHENTICATION_BACKENDS = ["django.contrib.auth.backends.RemoteUserBackend"]
MIDDLEWARE = [*MIDDLEWARE, "django.contrib.auth.middleware.RemoteUserMiddleware"]
