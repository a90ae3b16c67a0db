"""The monitor in Chromium."""

import re
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from harness import servers
from harness.browser import chromium
from harness.rest import Rest
from harness.waiting import PATIENCE_SECONDS
from logins import password_file, rest_as
from statements import ENDLESS

MARKUP = "<img src=x onerror=alert(1)>"
JOINED = "SELECT a.id % 3, count(*) FROM range(2000000) a JOIN range(200000) b USING (id) GROUP BY 1"

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Fails its test on an error in a script, or a request to another host."""
    faults = []
    page = browser.new_page()
    page.on("pageerror", faults.append)
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.on("request", lambda request: urlsplit(request.url).hostname == "localhost" or faults.append(request.url))
    yield page
    page.context.close()
    assert faults == []


def test_a_running_statement_is_followed_from_its_log_and_canceled(page, own_cursor):
    own_cursor.execute(ENDLESS, async_=True)
    page.goto(own_cursor.fetch_logs()[2].split("Tracking URL = ")[1])
    expect(page.locator("h1")).to_contain_text("Running")
    expect(page.locator(".sql")).to_have_text(ENDLESS)
    expect(page.locator(".stage").first).to_contain_text("scan range")
    lines = page.get_by_role("log").locator("div", has_text="Job TaskMetrics")
    expect(lines.nth(lines.count() + 1)).to_be_visible()
    expect(page.locator(".plan")).to_contain_text("AggregateExec")

    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("h1")).to_contain_text("Canceled")
    expect(page.get_by_role("log")).to_contain_text("Stopped after")
    assert "from the monitor" in own_cursor.poll().errorMessage


def test_a_statements_page_takes_up_its_stream_again(page, own_server):
    rest = Rest(own_server)
    running = rest.submit(rest.open_session(), ENDLESS, runAsync=True)
    page.route("**/api/v1/statements/**", lambda route: route.fulfill(status=502, body="<html>Bad gateway"))
    page.goto(f"{rest.url}/statements/{running}")
    expect(page.get_by_role("alert")).to_have_text("The server answered 502.")
    page.unroute_all()
    expect(page.locator("h1")).to_contain_text("Running")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    rest.act(running, "cancel")
    expect(page.get_by_role("log")).to_contain_text("Stopped after")
    expect(page.get_by_role("log").locator("div", has_text="Planned in")).to_have_count(1)


def test_the_lists_keep_up_and_their_buttons_work(page, own_server):
    rest = Rest(own_server, "ana")
    page.goto(rest.url)
    expect(page.get_by_text("Nothing is running.")).to_be_visible()
    session = rest.open_session()
    rest.query(session, JOINED)
    first, second = (rest.submit(session, f"{ENDLESS} -- {number}", runAsync=True) for number in (1, 2))
    expect(page.locator(".tile", has_text="Running")).to_have_text("Running2")
    expect(page.locator(".tile", has_text="Finished")).to_have_text("Finished1")
    expect(page.get_by_role("img", name="Latency").locator("circle")).to_have_count(2)

    page.get_by_role("navigation").get_by_text("Running").click()
    expect(page.get_by_role("progressbar")).to_have_count(2)
    page.get_by_role("row").filter(has_text="-- 1").get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("progressbar")).to_have_count(1)
    assert [rest.get(f"statements/{it}")["state"] for it in (first, second)] == ["CANCELED", "RUNNING"]

    page.get_by_role("navigation").get_by_text("Sessions").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("row").filter(has_text="REST").get_by_role("button", name="Close").click()
    expect(page.get_by_text("No client is connected.")).to_be_visible()
    assert rest.get(f"statements/{second}")["state"] == "CANCELED"


def test_a_user_who_logs_in_follows_and_cancels_only_their_own(page, tmp_path):
    with servers.tailgate("--password-file", password_file(tmp_path, "ana", "ben")) as server:
        ana, ben = rest_as(server, "ana"), rest_as(server, "ben")
        mine, theirs = (rest.submit(rest.open_session(), ENDLESS, runAsync=True) for rest in (ana, ben))
        page.goto(f"{ana.url.replace('://', '://ana:ana-secret@')}/statements/{mine}")
        expect(page.get_by_role("log")).to_contain_text("Job TaskMetrics")
        page.get_by_role("button", name="Cancel").click()
        expect(page.locator("h1")).to_contain_text("Canceled")
        page.get_by_role("navigation").get_by_text("Sessions").click()
        expect(page.locator("tbody tr")).to_have_count(1)
        expect(page.locator("tbody tr")).to_contain_text("ana")
        page.goto(f"{ana.url}/statements/{theirs}")
        expect(page.get_by_role("alert")).to_contain_text("No statement has the id")


def test_the_history_server_has_the_same_pages_and_searches_as_one_types(page, tmp_path):
    with servers.tailgate(home=tmp_path) as gateway, servers.history("--archive-dir", tmp_path / "archive") as server:
        rest = Rest(gateway, "ana")
        session = rest.open_session()
        for sql in [JOINED, *(f"SELECT {number}" for number in range(60))]:
            rest.query(session, sql)
        Rest(server).wait_for_statements(61, limit=100)
        page.goto(server.monitor_url)
        expect(page.get_by_role("navigation")).to_have_text("OverviewHistory")
        expect(page.get_by_role("row").filter(has_text="Up to date")).to_contain_text("61")

        page.get_by_role("navigation").get_by_text("History").click()
        page.get_by_role("link", name="Older").click()
        expect(page.locator("tbody tr")).to_have_count(11)
        page.get_by_label("Search SQL").fill("using (ID)")
        expect(page.locator("tbody tr")).to_have_count(1)
        page.get_by_role("link", name=JOINED).click()
        stages = rest.get(f"statements/{page.url.rsplit('/')[-1]}")["jobs"][0]["stages"]
        expect(page.locator(".stage.finished")).to_have_count(len(stages))
        expect(page.locator(".edge")).to_have_count(len(stages) - 1)
        expect(page.locator(".lanes rect.finished")).to_have_count(len(stages))
        expect(page.get_by_role("log")).to_contain_text("Finished in")

        page.goto(f"{server.monitor_url}/statements/{session}")
        expect(page.get_by_role("alert")).to_contain_text("No statement has the id")


def test_sql_and_names_stay_text(page, own_server):
    rest = Rest(own_server, MARKUP)
    session = rest.open_session({MARKUP: MARKUP})
    failed = rest.submit(session, f"SELECT `{MARKUP}` FROM range(1)", runAsync=True)
    running = rest.submit(session, f"SELECT max(concat('{MARKUP}', id)) FROM range(10000000000000)", runAsync=True)
    search = f'/history?search={MARKUP}&user=">{MARKUP}'
    for path in ["/", "/running", "/sessions", "/history", f"/statements/{failed}", f"/statements/{running}"]:
        page.goto(rest.url + path)
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("main img")).to_have_count(0)
    page.goto(rest.url + search)
    expect(page.get_by_label("User")).to_have_value(f'">{MARKUP}')


def test_it_is_light_or_dark_as_the_reader_likes(page, server):
    def brightness():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(re.search(r"\d+", colour)[0])

    page.goto(server.monitor_url)
    expect(page.locator("h1")).to_have_text("Overview")
    assert brightness() > 200
    page.emulate_media(color_scheme="dark")
    assert brightness() < 50
    page.get_by_label("Switch between light and dark").click()
    page.reload()
    expect(page.locator("h1")).to_have_text("Overview")
    assert brightness() > 200


def test_a_page_of_another_site_can_neither_read_nor_run(page, own_server):
    rest = Rest(own_server)
    session = rest.open_session()
    operation = rest.submit(session, "SELECT 1")
    attempts = """async ([api, session, operation]) => {
        const post = {method: "POST", body: '{"statement": "SELECT 2"}'};
        const headers = {"content-type": "application/json"};
        const tries = [
            fetch(`${api}/statements`),
            fetch(`${api}/sessions/${session}/operations/statement`, {...post, headers}),
            fetch(`${api}/sessions/${session}/operations/catalogs`, {method: "POST", mode: "no-cors"}),
            fetch(`${api}/operations/${operation}/rowset`, {mode: "no-cors"}),
        ];
        return (await Promise.allSettled(tries)).map((it) => it.status);
    }"""
    with HTTPServer((servers.HOST, 0), SimpleHTTPRequestHandler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        page.goto(f"http://localhost:{site.server_port}/")
        assert page.evaluate(attempts, [f"{rest.url}/api/v1", session, operation]) == ["rejected"] * 4
        site.shutdown()
    assert (len(rest.statements()), rest.rows(operation)) == (1, [[1]])
