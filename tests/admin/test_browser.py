"""What only a real browser shows. The tests share one browser and one server."""

import re

import pytest
from playwright.sync_api import expect

from tests.admin.records import RUN_FORM

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(admin_sites):
    return admin_sites("sqlite")


@pytest.fixture(scope="module")
def page(browser, site):
    page = browser.new_page(base_url=site.server.url)
    cookies = site.admin.cookies.items()
    page.context.add_cookies([{"name": name, "value": value, "url": site.server.url} for name, value in cookies])
    page.set_default_timeout(60_000)
    return page


@pytest.mark.parametrize("model", ["evaluations/run", "leaderboard/submission"])
def test_a_double_click_on_start_starts_one(site, page, model):
    page.goto(f"/admin/{model}/add/")
    page.get_by_label("Model:").fill(f"clicked/{model}")
    # Playwright's own clicks wait for the page that they open. A finger does not.
    page.get_by_role("button", name="Start").evaluate("start => { start.click(); setTimeout(() => start.click(), 20) }")
    expect(page.locator(".messagelist")).to_contain_text("sent twice, and started once")
    assert page.url.endswith("/change/")
    assert site.sql(f"SELECT count(*) FROM evaluations_run WHERE agent = 'clicked/{model}'") == [(1,)]


def test_a_run_opened_from_a_sorted_search_keeps_to_itself_and_leads_back(site, page):
    for name in ("walked", "other"):
        site.admin.post("/admin/evaluations/run/add/", data={**RUN_FORM, "model": name})
    runs = f"{site.server.url}/admin/evaluations/run/?q=walked&o=-1"
    page.goto(runs)
    page.get_by_role("link", name=re.compile(r"^walked \(")).click()
    opened = page.url
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    assert page.url == opened
    page.get_by_role("link", name="0", exact=True).first.click()
    expect(page.locator("#content h1")).to_contain_text("Attempts of walked")
    page.go_back()
    page.get_by_role("link", name="Back to the list").click()
    assert page.url == runs
