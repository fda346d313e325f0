import re

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from episodes.models import ApiKey
from leaderboard import services
from leaderboard.models import Allowance, Submission
from tests.leaderboard.entries import account

DOORS = ["/accounts/login/", "/admin/login/"]


def sign_up(browser, name, password="tea for two"):
    return browser.post("/accounts/signup/", {"username": name, "password1": password, "password2": password})


def sign_in(door, password, name="asha", address="192.0.2.1"):
    return Client().post(door, {"username": name, "password": password}, REMOTE_ADDR=address)


def test_a_key_is_shown_once_works_and_can_be_revoked(visitor, client):
    browser = visitor()
    assert sign_up(browser, "asha").url == "/accounts/"
    made = browser.post("/accounts/", {"name": "laptop"}, follow=True)
    (key,) = set(re.findall(r"dsk_\w+", made.text))
    assert f"deskbench submit --url http://testserver --key {key}" in made.text
    assert "no-store" in made["Cache-Control"]
    assert key not in browser.get("/accounts/").text + str(Session.objects.get().get_decoded()) + str(browser.cookies)
    reloaded = browser.get(made.redirect_chain[-1][0]).text
    assert key not in reloaded and "shown only once" in reloaded and ApiKey.objects.get().name == "laptop"

    def use():
        return client.get("/api/v1/submissions/", headers={"Authorization": f"Bearer {key}"}).status_code

    revoke = f"/accounts/keys/{ApiKey.objects.get().id}/revoke/"
    assert (visitor("ravi").post(revoke).status_code, use()) == (404, 200)
    assert (browser.post(revoke).status_code, use()) == (302, 401)


def test_an_account_has_a_limited_number_of_keys(visitor):
    browser = visitor("asha")
    assert "at most 20 keys" in [browser.post("/accounts/", follow=True) for _ in range(21)][-1].text
    assert ApiKey.objects.count() == 20


@pytest.mark.parametrize(("name", "password"), [("ASHA", "tea for two"), ("аsha", "tea for two"), ("new", "password")])
def test_a_lookalike_name_or_a_weak_password_is_refused(visitor, name, password):
    account("asha")
    assert "errorlist" in sign_up(visitor(), name, password).text
    assert User.objects.count() == 1


def test_a_link_alone_makes_no_key(visitor):
    browser = visitor("asha")
    browser.post("/accounts/")
    for path in ("/accounts/", "/accounts/?key=", "/accounts/?key=guess"):
        assert "dsk_" not in browser.get(path).text
    assert not ApiKey.objects.exists()


def test_signing_in_ignores_letter_case_as_signing_up_does(visitor):
    def signed_in_as(name):
        browser = visitor()
        page = browser.post(DOORS[0], {"username": name, "password": "tea for 2"}, follow=True)
        return page.context["user"].username

    account("Asha")
    assert "If it is yours, sign in" in sign_up(visitor(), "asha").text
    assert signed_in_as("asha") == "Asha"
    account("ASHA")
    assert [signed_in_as(name) for name in ("Asha", "ASHA", "asha")] == ["Asha", "ASHA", ""]


def test_the_site_says_how_to_get_the_command(visitor, settings):
    assert "pip install .<" in visitor().get("/submit/").text
    assert 'href="/submit/#install"' in visitor("asha").get("/accounts/").text
    settings.DESKBENCH_INSTALL_FROM = "git+https://example.org/deskbench.git@v1"
    assert "pip install git+https://example.org/deskbench.git@v1<" in visitor().get("/submit/").text


def test_the_operator_can_close_sign_up(visitor, settings):
    settings.DESKBENCH_SIGNUP = False
    assert sign_up(visitor(), "asha").status_code == 403
    assert "/accounts/signup/" not in "".join(visitor().get(path).text for path in ("/", "/submit/", DOORS[0]))
    assert not User.objects.exists()


def test_sign_up_is_rate_limited(visitor):
    assert [sign_up(visitor(), f"user{number}").status_code for number in range(21)] == [302] * 20 + [429]


@pytest.mark.parametrize("door", DOORS)
def test_failed_sign_ins_are_limited_at_both_doors_until_the_period_ends(database, door):
    account("asha", is_staff=True)
    assert {sign_in(door, "tea for 2").status_code for _ in range(12)} == {302}
    assert {sign_in(door, "wrong", name).status_code for name in ["asha", " ASHA"] * 5} == {200}
    for each in DOORS:
        refused = sign_in(each, "tea for 2")
        assert refused.status_code == 429 and 0 < int(refused["Retry-After"]) <= 900
    assert sign_in(door, "tea for 2", address="192.0.2.2").status_code == 302
    Allowance.objects.update(resets_at=timezone.now())
    assert sign_in(door, "tea for 2").status_code == 302


@pytest.mark.slow
def test_guessing_is_limited_across_names_and_across_addresses(database):
    by_one_network = [sign_in(DOORS[0], "x", f"user{n}", f"2001:db8::{n}").status_code for n in range(51)]
    assert by_one_network == [200] * 50 + [429]
    assert [sign_in(DOORS[0], "x", address=f"192.0.2.{n}").status_code for n in range(101)] == [200] * 100 + [429]


def test_every_form_needs_its_csrf_token(database):
    entry = services.open_submission(account("asha"), "hard", name="Mine")
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(account("asha"))
    forms = [*DOORS, "/accounts/", "/accounts/signup/", "/accounts/logout/", "/accounts/password/"]
    forms += ["/accounts/keys/1/revoke/", "/tasks/walk_in/play/", f"/play/{entry.id}/"]
    for path in [*forms, f"/submissions/{entry.id}/finish/"]:
        refused = browser.post(path)
        assert refused.status_code == 403 and "The form was not accepted" in refused.text, path
    assert browser.post(f"/api/v1/submissions/{entry.id}/finish/").status_code == 403


def test_only_the_owner_can_finish_from_the_site(visitor):
    entry = services.open_submission(account("asha"), "hard", name="Mine")
    assert visitor("ravi").post(f"/submissions/{entry.id}/finish/").status_code == 404
    assert not Submission.objects.get().finished
    assert visitor("asha").post(f"/submissions/{entry.id}/finish/").url == entry.get_absolute_url()
    assert Submission.objects.get().finished


def test_a_password_can_be_changed(visitor):
    change = {"old_password": "tea for 2", "new_password1": "chai for 3", "new_password2": "chai for 3"}
    assert "Your password is changed" in visitor("asha").post("/accounts/password/", change, follow=True).text
    assert sign_in(DOORS[0], "chai for 3").status_code == 302


def test_production_settings_pass_the_deployment_checks(make_site):
    site = make_site(DESKBENCH_HTTPS="on", DESKBENCH_ALLOWED_HOSTS="bench.example.org")
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout
