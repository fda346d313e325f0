"""Visitors' journeys in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.servers import bearer

NAME = "<script>alert(1)</script> " + "W" * 90
PHONE = {"width": 375, "height": 800}

# Anything wider than the window, or than a box that would scroll or clip it.
OVERFLOWING = """() => [...document.querySelectorAll("html, main, .sheet, .command")]
    .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.className || box.tagName)"""
COLLIDING_LABELS = """() => {
    const boxes = [...document.querySelectorAll(".chart text")].map(text => text.getBoundingClientRect())
        .filter(box => box.width);
    const apart = (a, b) => a.right <= b.left || b.right <= a.left || a.bottom <= b.top + 2 || b.bottom <= a.top + 2;
    return boxes.filter((a, place) => boxes.slice(0, place).some(b => !apart(a, b))).length;
}"""


@pytest.fixture(scope="module")
def site(new_site):
    with new_site() as site:
        site.server = site.serve()
        yield site


@pytest.fixture
def page(browser, site):
    """A new visitor, whose pages must log no fault and ask no other site for anything."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 800}, base_url=site.server.url), []
    context.set_default_timeout(60_000)
    context.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
    context.on("weberror", lambda fault: faults.append(str(fault.error)))
    context.on("dialog", lambda dialog: (faults.append("a script ran"), dialog.dismiss()))
    context.on("request", lambda request: request.url.startswith(site.server.url) or faults.append(request.url))
    yield context.new_page()
    context.close()
    assert faults == []


def click(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).click()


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
def test_from_signing_up_to_playing_both_desks(site, page):
    server = site.server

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
    page.reload()
    follow("Get the deskbench command")
    page.go_back()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)
    expect(page.locator("main")).to_contain_text("A key is shown only once")

    other = server.http.post("/api/v1/submissions/", json={"name": "Idle", "suite": "classic"}, headers=bearer(key))
    expect(page.locator("#submissions")).to_contain_text("0 of 700 cases")
    server.http.post(f"/api/v1/submissions/{other.json()['id']}/finish/", headers=bearer(key))
    site.run(*command[1:-2], "--agent", "random", "--name", NAME, "--concurrency", 32)

    follow("Leaderboard")
    page.set_viewport_size(PHONE)
    page.get_by_label("Search entries").fill("ASHA")
    page.get_by_label("Order").select_option(label="Score, lowest first")
    click(page, "Apply")
    follow("Classic suite")
    follow("Expert suite")
    expect(page).to_have_url(re.compile("suite=expert&q=ASHA&sort=score$"))
    expect(page.locator("#community tbody tr")).to_contain_text("asha, 2 submissions")
    follow(NAME)
    expect(page.locator("h1")).to_have_text(NAME)
    follow(re.compile(r"^Case\s\d+$"))
    expect(page.locator("main")).to_contain_text(re.compile("1 of [12]00, worst first"))
    expect(page.locator(".transcript")).to_contain_text("Rules’ grade")
    page.set_viewport_size(PHONE)
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator(".transcript-verdict .explanation")).to_be_in_viewport()
    page.get_by_role("link", name="This case’s rules").click()
    expect(page.locator("#instructions .rules")).to_be_in_viewport()
    fits(page)

    follow("Tasks")
    page.goto(f"{server.url}/tasks/missing_data/")
    follow("Play it yourself", "button")
    for move in ("occupation", "has_aadhaar", "MGNREGS"):
        follow(move, "button")
    expect(page.locator("h1")).to_have_text("You scored 1.000")

    page.goto(f"{server.url}/tasks/transaction_dispute/")
    fits(page)
    follow("Play it yourself", "button")
    marked_up = "Thank you. <b>One moment, please.</b>"
    for reply in ("Could you please confirm your full name and date of birth?", marked_up, "Goodbye."):
        page.get_by_label("Agent response").fill(reply)
        follow("Send", "button")
    expect(page.locator("h1")).to_have_text("You scored 0.300")
    expect(page.locator(".agent .bubble").nth(1)).to_have_text(marked_up)

    follow("Compare")
    follow("Submit")
    assert key not in server.output()


@pytest.mark.timeout(600)
def test_on_a_phone_no_move_is_lost_and_the_rules_stay_at_hand(page):
    page.set_viewport_size(PHONE)
    page.goto("/tasks/walk_in/")
    click(page, "Play it yourself")
    page.locator("#rules summary").click()
    last_scheme = page.locator("#rules .rules p").last
    last_scheme.scroll_into_view_if_needed()
    click(page, "pan_card")
    expect(last_scheme).to_be_in_viewport()
    expect(page.get_by_role("heading", name="Your move")).to_be_in_viewport()

    page.goto("/tasks/live_call/")
    click(page, "Play it yourself")
    stale = page.context.new_page()
    stale.goto(page.url)
    page.get_by_role("button", name="Send").click()
    page.get_by_label("Agent response").fill('{"agent_response": "Who is calling? 🙂"}')
    expect(page.locator("[data-counts]")).to_have_text("39 of 1,000 characters")
    click(page, "Send")
    expect(page.locator(".agent .bubble")).to_have_text(["Who is calling? 🙂"])
    stale.get_by_label("Agent response").fill("A reply worth keeping.")
    click(stale, "Send")
    expect(stale.get_by_role("alert")).to_contain_text("already played")
    expect(stale.get_by_label("Agent response")).to_have_value("A reply worth keeping.")
    click(stale, "Send")
    expect(stale.locator(".agent .bubble")).to_have_text(["Who is calling? 🙂", "A reply worth keeping."])

    page.goto("/tasks/casework/")
    page.get_by_label("Level").select_option("3")
    click(page, "Play it yourself")

    def call(tool, **arguments):
        page.locator(".tools summary").get_by_text(tool, exact=True).click()
        for name, value in arguments.items():
            page.get_by_role("form", name=tool).get_by_label(name).fill(value)
        click(page, f"Call {tool}")
        return page.locator(".turn.desk").last

    expect(call("read_page", id="identity").locator(".heading")).to_have_count(1)
    account = call("get_customer").locator("td").first.inner_text()
    expect(call("get_statement", account=account).locator("tr").first).to_contain_text("₹")
    call("finish")
    expect(page.locator(".records tbody tr").first).to_contain_text("Missing")
    fits(page)
