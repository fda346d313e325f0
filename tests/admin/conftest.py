from contextlib import ExitStack
from functools import cache

import httpx
import pytest
from django.contrib.auth.models import Permission, User
from django.test import Client

PASSWORD = "tea for two"


@pytest.fixture
def staff(db):
    """`staff("view_run")`: a browser signed in as a staff account with just these permissions."""

    def make(*codenames):
        user = User.objects.create_user(f"staff{User.objects.count()}", is_staff=True)
        user.user_permissions.set([Permission.objects.get(codename=codename) for codename in codenames])
        client = Client()
        client.force_login(user)
        client.user = user
        return client

    return make


@pytest.fixture(scope="session")
def admin_sites(new_site):
    """One installation on each database, with no worker. `.admin` is an HTTP client signed in as a superuser."""
    with ExitStack() as stack:

        @cache
        def get(database):
            site = stack.enter_context(new_site(database))
            site.run("createsuperuser", "--noinput", "--username=root", "--email=", DJANGO_SUPERUSER_PASSWORD=PASSWORD)
            site.server = site.serve(JUDGE_MODEL="judge")
            site.admin = admin = stack.enter_context(
                httpx.Client(base_url=site.server.url, timeout=90, trust_env=False)
            )
            admin.get("/admin/login/")
            form = {"username": "root", "password": PASSWORD, "csrfmiddlewaretoken": admin.cookies["csrftoken"]}
            assert admin.post("/admin/login/", data=form).status_code == 302
            admin.headers["X-CSRFToken"] = admin.cookies["csrftoken"]
            return site

        yield get


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def admin_site(request, admin_sites):
    return admin_sites(request.param)
