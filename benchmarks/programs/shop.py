"""A stock django-oscar shop with two books, on the loopback: `shop.py prepare`, then `shop.py PORT`."""

import sys

import django
import oscar
import oscar.defaults
from django.conf import settings

_MIDDLEWARE = """django.contrib.sessions.middleware.SessionMiddleware
django.middleware.csrf.CsrfViewMiddleware
django.contrib.auth.middleware.AuthenticationMiddleware django.contrib.messages.middleware.MessageMiddleware
oscar.apps.basket.middleware.BasketMiddleware"""
_CONTEXT = """django.template.context_processors.request django.contrib.auth.context_processors.auth
django.contrib.messages.context_processors.messages oscar.apps.search.context_processors.search_form
oscar.apps.checkout.context_processors.checkout oscar.core.context_processors.metadata"""

settings.configure(
    **{name: value for name, value in vars(oscar.defaults).items() if name.startswith("OSCAR")},
    DEBUG=True,
    SECRET_KEY="not-a-secret",
    SITE_ID=1,
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    MEDIA_ROOT="media",
    LOGIN_REDIRECT_URL="/",
    EMAIL_BACKEND="django.core.mail.backends.dummy.EmailBackend",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite3"}},
    INSTALLED_APPS=list(dict.fromkeys([*oscar.INSTALLED_APPS, "sorl.thumbnail"])),
    MIDDLEWARE=_MIDDLEWARE.split(),
    AUTHENTICATION_BACKENDS=["oscar.apps.customer.auth_backends.EmailBackend"],
    HAYSTACK_CONNECTIONS={"default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}},
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {"context_processors": _CONTEXT.split()},
        }
    ],
)
urlpatterns = []


def main():
    django.setup()
    from django.apps import apps
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.management import call_command
    from django.core.servers.basehttp import run
    from django.core.wsgi import get_wsgi_application
    from django.urls import include, path

    def create(model, **fields):
        return apps.get_model(model).objects.create(**fields)

    urlpatterns.extend([path("i18n/", include("django.conf.urls.i18n"))])
    urlpatterns.extend([path("", include(apps.get_app_config("oscar").urls[0]))])
    if sys.argv[1] != "prepare":
        return run("127.0.0.1", int(sys.argv[1]), StaticFilesHandler(get_wsgi_application()), threading=True)
    call_command("migrate", verbosity=0)
    create("address.Country", iso_3166_1_a2="GB", printable_name="United Kingdom", is_shipping_country=True)
    books, partner = (
        create("catalogue.ProductClass", name="Book", track_stock=False),
        create("partner.Partner"),
    )
    for title in ("Bread", "Gardens"):
        book = create("catalogue.Product", title=title, product_class=books)
        create("partner.StockRecord", product=book, partner=partner, partner_sku=title, price=499)
    return None


main()
