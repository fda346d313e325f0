"""A visitor's whole journey in real Chromium."""

import re

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.servers import bearer

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
NAME = "<script>alert(1)</script> " + "W" * 90

# Anything wider than the window, or than a box that would scroll or clip it.
OVERFLOWING = """() => [...document.querySelectorAll("html, main, .sheet, .command")]
    .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.className || box.tagName)"""
COLLIDING_LABELS = """() => {
    const boxes = [...document.querySelectorAll(".chart text")].map(text => text.getBoundingClientRect())
        .filter(box => box.width);
    const apart = (a, b) => a.right <= b.left || b.right <= a.left || a.bottom <= b.top + 2 || b.bottom <= a.top + 2;
    return boxes.filter((a, place) => boxes.slice(0, place).some(b => !apart(a, b))).length;
}"""


@pytest.fixture
def page(chromium_path):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path, args=[*FLAGS, "--no-first-run"])
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(60_000)
        expect.set_options(timeout=60_000)
        yield page
        browser.close()


def press(page, target):
    """By the keyboard alone: Tab until it has the focus, then Enter."""
    target.wait_for()
    for _ in range(120):
        if target.evaluate("element => element === document.activeElement"):
            with page.expect_navigation():
                return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    pytest.fail(f"The keyboard cannot reach {target}.")


def fits(page):
    for width in (375, 820, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(OVERFLOWING) == [], f"{page.url} at {width} px"
        assert page.evaluate(COLLIDING_LABELS) == 0


@pytest.mark.timeout(600)
@pytest.mark.slow
def test_from_signing_up_to_playing_both_desks(make_site, page):
    site = make_site()
    server, faults = site.serve(), []
    page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: (faults.append("a script ran"), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))

    def follow(name, role="link"):
        press(page, page.get_by_role(role, name=name).first)
        fits(page)

    page.goto(server.url)
    fits(page)
    follow("Sign up")
    page.get_by_label("User name").focus()
    for text in ("asha", "tea for two", "tea for two"):
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    follow("Create the account", "button")
    follow("Make a key", "button")
    command = page.locator("#command code").first.inner_text().split()
    key = command[command.index("--key") + 1]

    other = server.http.post("/api/v1/submissions/", json={"name": "Idle", "suite": "classic"}, headers=bearer(key))
    expect(page.locator("#submissions")).to_contain_text("0 of 700 cases")
    server.http.post(f"/api/v1/submissions/{other.json()['id']}/finish/", headers=bearer(key))
    site.run(*command[1:-2], "--agent", "random", "--name", NAME, "--concurrency", 32)

    follow("Leaderboard")
    follow("Classic suite")
    follow("Hard suite")
    expect(page.locator("#community tbody tr")).to_contain_text("asha, 2 submissions")
    follow(NAME)
    expect(page.locator("h1")).to_have_text(NAME)
    follow(re.compile(r"^Case\s\d+$"))
    expect(page.locator("main")).to_contain_text("1 of 200, worst first")
    expect(page.locator(".transcript")).to_contain_text("Rules’ grade")

    follow("Tasks")
    page.goto(f"{server.url}/tasks/missing_data/")
    follow("Play it yourself", "button")
    for move in ("occupation", "has_aadhaar", "MGNREGS"):
        follow(move, "button")
    expect(page.locator("h1")).to_have_text("You scored 1.000")

    page.goto(f"{server.url}/tasks/transaction_dispute/")
    fits(page)
    follow("Play it yourself", "button")
    for reply in ("Could you please confirm your full name and date of birth?", NAME, "Goodbye."):
        page.get_by_label("Agent response").fill(reply)
        follow("Send", "button")
    expect(page.locator("h1")).to_have_text("You scored 0.300")

    follow("Compare")
    follow("Submit")
    assert faults == []
    assert key not in server.output()
