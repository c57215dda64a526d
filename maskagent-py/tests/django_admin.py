"""Serves a stock Django admin from the folder that it is given, and prints its address."""

import sys
from pathlib import Path

import django
from django.conf import settings

APPS = ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")
PROCESSORS = [
    "django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
]
urlpatterns = []


def main():
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": Path(sys.argv[1]) / "db"}
    templates = {"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}
    settings.configure(
        DEBUG=True,
        SECRET_KEY="for tests",
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        DATABASES={"default": database},
        INSTALLED_APPS=[f"django.contrib.{app}" for app in APPS],
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        TEMPLATES=[templates | {"OPTIONS": {"context_processors": PROCESSORS}}],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
    )
    django.setup()

    from django.contrib import admin
    from django.contrib.auth.models import Group, User
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.management import call_command
    from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
    from django.core.wsgi import get_wsgi_application
    from django.db import connection, models
    from django.urls import path

    class Customer(models.Model):
        name = models.CharField("full name", max_length=80)
        email = models.EmailField(unique=True)
        birth_date = models.DateField(null=True, blank=True)
        phone = models.CharField(max_length=30, blank=True)
        plan = models.CharField(max_length=9, choices=[("free", "Free"), ("pro", "Pro")])
        newsletter = models.BooleanField(default=False)

        class Meta:
            app_label = "auth"

        def __str__(self):
            return self.name

    admin.site.register(Customer)
    urlpatterns.append(path("admin/", admin.site.urls))
    call_command("migrate", verbosity=0)
    with connection.schema_editor() as editor:
        editor.create_model(Customer)
    User.objects.create_superuser("root", password="open-sesame-77")
    Group.objects.bulk_create(Group(name=name) for name in ("red", "green", "blue"))
    server = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
    server.set_app(StaticFilesHandler(get_wsgi_application()))
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
