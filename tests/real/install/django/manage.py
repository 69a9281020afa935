"""Django's commands, and two more: `prepare` fills a new database, and `serve PORT` serves it, signed in."""

import os
import sys

import django
from django.core.management import call_command, execute_from_command_line

os.environ["DJANGO_SETTINGS_MODULE"] = "settings"


def prepare():
    from django.contrib.auth.models import Group, User

    call_command("migrate")
    User.objects.create_superuser("admin", "admin@daimon.invalid")
    for name in ("alice", "bob", "carol"):
        User.objects.create_user(name, f"{name}@daimon.invalid", first_name=name.title())
    for name in ("Sales", "Support"):
        Group.objects.create(name=name)


def serve(port):
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.servers.basehttp import run
    from django.core.wsgi import get_wsgi_application

    site = StaticFilesHandler(get_wsgi_application())

    def signed_in(environ, start_response):
        return site(environ | {"REMOTE_USER": "admin"}, start_response)

    run("127.0.0.1", int(port), signed_in, threading=True)


if command := {"prepare": prepare, "serve": serve}.get(sys.argv[1]):
    django.setup()
    command(*sys.argv[2:])
else:
    execute_from_command_line()
