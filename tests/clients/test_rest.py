"""Kyuubi's routes as its users' scripts call them, and Tailgate's own."""

import json
import re

import pytest
from openapi_schema_validator import OAS31Validator
from openapi_spec_validator import validate
from prometheus_client.openmetrics.parser import text_string_to_metric_families

from connections import pyhive_cursor, query
from harness import servers
from harness.rest import Rest
from harness.waiting import wait_for
from statements import ENDLESS, EVERY_TYPE, FAILS_WHILE_RUNNING, LIVE_PROGRESS

GROUPED = "SELECT id % 10, count(*) FROM range(3000000) GROUP BY 1 ORDER BY 1"


@pytest.fixture
def rest(own_server):
    return Rest(own_server, "ana")


@pytest.fixture
def session(rest):
    return rest.open_session()


def wait_for_state(rest, operation, state):
    wait_for(lambda: rest.get(f"operations/{operation}/event")["state"] == state, lambda: f"It was never {state}.")
    return rest.get(f"operations/{operation}/event")


def events(response):
    """Each event of a stream, as its fields."""
    event = {}
    for line in response.iter_lines(decode_unicode=True):
        if line:
            name, _, value = line.partition(": ")
            event[name] = value
        elif event:
            yield event
            event = {}


def test_a_script_runs_a_statement_and_reads_its_log_and_rows(rest):
    assert rest.request("GET", "ping").text == "pong"
    session = rest.open_session({"spark.sql.session.timeZone": "+01:00", "my.password": "hunter2"})
    operation = rest.submit(session, "SELECT id, id * 1.5 AS half FROM range(250) ORDER BY id", runAsync=True)
    event = wait_for_state(rest, operation, "FINISHED_STATE")
    assert (event["statementId"], event["sessionId"], event["sessionUser"]) == (operation, session, "ana")
    assert (event["exception"], event["shouldRunAsync"], event["progress"]["progressedPercentage"]) == (None, True, 1)
    assert event["createTime"] <= event["startTime"] <= event["completeTime"]

    columns = rest.get(f"operations/{operation}/resultsetmetadata")["columns"]
    assert [(it["columnName"], it["dataType"], it["scale"]) for it in columns] == [
        ("id", "BIGINT_TYPE", 0),
        ("half", "DECIMAL_TYPE", 1),
    ]
    page = rest.get(f"operations/{operation}/rowset")
    assert page["rowCount"] == 100
    assert page["rows"][1] == {
        "fields": [{"dataType": "I64_VAL", "value": 1}, {"dataType": "STRING_VAL", "value": "1.5"}]
    }
    assert [row[0] for row in rest.rows(operation)] == list(range(100, 250))
    assert rest.get(f"operations/{operation}/rowset", fetchorientation="FETCH_FIRST") == page

    first, others = (rest.get(f"operations/{operation}/log", maxrows=most)["logRowSet"] for most in (2, 100))
    assert first + others == rest.request("GET", f"statements/{operation}/log").text.splitlines()
    assert others[0].endswith(f"Tracking URL = {rest.url}/statements/{operation}")

    [listed] = rest.get("sessions")
    assert (listed["identifier"], listed["ipAddr"], listed["totalOperations"]) == (session, "127.0.0.1", 1)
    assert listed["conf"] == {"spark.sql.session.timeZone": "+01:00", "my.password": "*********(redacted)"}
    assert rest.get(f"sessions/{session}/info/17") == {"infoType": "CLI_DBMS_NAME", "infoValue": "Tailgate"}
    assert [it["metrics"]["fetchLogCount"] for it in rest.get(f"sessions/{session}/operations")] == ["2"]
    rest.act(operation, "CLOSE")
    assert rest.request("GET", f"operations/{operation}/event").status_code == 404
    rest.call("DELETE", f"sessions/{session}")
    assert rest.get("sessions/count") == {"openSessionCount": 0}


def test_values_are_those_that_thrift_gives(rest, session, own_cursor):
    values, nulls = rest.query(session, EVERY_TYPE)
    for ours, theirs in zip(values, query(own_cursor, EVERY_TYPE)[0], strict=True):
        if isinstance(theirs, bool | int | float | str):
            assert ours == theirs
    assert set(nulls) == {None}
    awkward = "SELECT double('nan'), float('-inf'), float(1.1), '\"\\\\\\n é', X'41FF', array('a'), DATE '2027-01-02'"
    assert rest.query(session, awkward) == [["NaN", "-Infinity", 1.1, '"\\\n é', "A\ufffd", '["a"]', "2027-01-02"]]


def test_a_large_result_comes_whole_in_bounded_pages(rest, session):
    operation = rest.submit(session, "SELECT id, repeat('x', 1000) FROM range(40000) ORDER BY id")
    response = rest.request("GET", f"operations/{operation}/rowset", params={"maxrows": 0})
    assert len(response.content) < 16_100_000
    first = response.json()["rowCount"]
    assert [row[0] for row in rest.rows(operation)] == list(range(first, 40000))


def test_bodies_and_paths_are_read_as_leniently_as_kyuubi_does(rest):
    session = rest.open_session({"spark.sql.shuffle.partitions": 4, "spark.sql.ansi.enabled": False})
    assert rest.get("sessions/")[0]["conf"] == {"spark.sql.shuffle.partitions": "4", "spark.sql.ansi.enabled": "false"}
    overlay = {"spark.sql.ansi.enabled": 2}
    operation = rest.submit(session, "SELECT 1", runAsync="true", queryTimeout="0", confOverlay=overlay)
    assert "takes true or false" in wait_for_state(rest, operation, "ERROR_STATE")["exception"]["message"]


def test_catalog_calls(rest, session):
    def answer(call, body=None):
        headers = {"content-type": "application/json"}
        return rest.rows(
            rest.call("POST", f"sessions/{session}/operations/{call}", json=body, headers=headers)["identifier"]
        )

    assert answer("catalogs") == [["spark_catalog"]]
    assert [row[2] for row in answer("tables", {"tableName": "s%", "tableTypes": None})] == ["sales", "stores"]
    assert [row[2] for row in answer("functions", {"catalogName": "", "functionName": "abs"})] == ["abs"]
    assert {row[2] for row in answer("columns", {"schemaName": "default", "tableName": "stores"})} == {"stores"}
    assert all(answer(call, {}) for call in ["typeInfo", "tableTypes", "schemas"])
    assert answer("primaryKeys", {"tableName": "stores"}) == answer("crossReference", {"primaryTable": "a"}) == []


def test_failures_have_kyuubis_statuses_and_a_message(rest, session):
    submit, done = f"sessions/{session}/operations/statement", rest.submit(session, "SELECT 1")
    cases = [
        ("POST", submit, {"json": {"statement": "SELECT * FROM nothing"}}, 404, "TABLE_OR_VIEW_NOT_FOUND"),
        ("POST", submit, {"json": {"sql": "SELECT 1"}}, 400, "missing field `statement`"),
        ("POST", submit, {"data": '{"statement": "SELECT 1"}'}, 415, "Content-Type"),
        ("POST", submit, {"json": {"statement": "x" * (17 << 20)}}, 413, "hive.server2.max.message.size"),
        ("POST", "sessions", {"json": {"configs": {"use:database": "nowhere"}}}, 404, "SCHEMA_NOT_FOUND"),
        ("GET", "sessions/nonsense", {}, 404, "not a UUID"),
        ("GET", f"sessions/{done}", {}, 404, "Invalid SessionHandle"),
        ("PUT", f"operations/{done}", {"json": {"action": "pause"}}, 404, "use cancel or close"),
        ("GET", f"operations/{done}/rowset?fetchorientation=FETCH_PRIOR", {}, 400, "FETCH_NEXT or FETCH_FIRST"),
        ("GET", f"operations/{done}/log?maxrows=many", {}, 400, "maxrows"),
        ("GET", "statements?state=asleep", {}, 400, "is not a state"),
        ("GET", "statements?limit=-1", {}, 400, "limit takes a number"),
        ("GET", f"statements/{session}", {}, 404, "No statement has the id"),
        ("GET", "batches", {}, 404, "lists the routes"),
        ("POST", "ping", {}, 405, "Method Not Allowed"),
    ]
    for method, path, options, status, words in cases:
        response = rest.request(method, path, **options)
        assert (response.status_code, words in response.json()["message"]) == (status, True), (path, response.text)

    for sql, sql_state in [("SELECT * FROM nothing", "42S02"), (FAILS_WHILE_RUNNING, "22012")]:
        event = wait_for_state(rest, rest.submit(session, sql, runAsync=True), "ERROR_STATE")
        assert event["exception"]["sqlState"] == sql_state
    wait_for_state(rest, rest.submit(session, ENDLESS, runAsync=True, queryTimeout=1), "TIMEDOUT_STATE")


def test_a_thrift_session_can_be_seen_and_stopped_but_not_used(rest, own_server, own_cursor):
    own_cursor.execute(ENDLESS, async_=True)
    [operation] = rest.get("admin/operations", users="ben,ana")
    session, operation = operation["sessionId"], operation["identifier"]
    assert rest.get("admin/sessions", users="ben") == Rest(own_server, "ben").get("sessions") == []
    assert rest.get("sessions/execPool/statistic")["execPoolActiveCount"] == 1
    for method, path in [
        ("GET", f"operations/{operation}/log"),
        ("GET", f"operations/{operation}/rowset"),
        ("POST", f"sessions/{session}/operations/statement"),
        ("POST", f"sessions/{session}/operations/tables"),
    ]:
        assert rest.request(method, path, json={"statement": "SELECT 1"}).status_code == 403
    assert ENDLESS in rest.request("GET", f"statements/{operation}/log").text
    assert ENDLESS in own_cursor.fetch_logs()[1]

    rest.act(operation, "cancel")
    assert "canceled by ana" in own_cursor.poll().errorMessage
    rest.call("DELETE", f"admin/operations/{operation}")
    assert rest.get("admin/operations") == []
    with pyhive_cursor(own_server):
        assert len(rest.get("admin/sessions")) == 2
    doomed = rest.open_session()
    running = rest.submit(doomed, ENDLESS, runAsync=True)
    rest.call("DELETE", f"admin/sessions/{doomed}")
    assert rest.get(f"statements/{running}")["state"] == "CANCELED"


def test_a_record_has_the_whole_story(rest, session):
    rest.query(session, GROUPED)
    [summary] = rest.statements(search="GROUP  by 1")
    record = rest.get(f"statements/{summary['id']}")
    assert summary.items() <= record.items()
    assert (record["sql"], record["state"], record["user"], record["sessionId"]) == (
        GROUPED,
        "FINISHED",
        "ana",
        session,
    )
    assert (record["rows"], record["rowsRead"], record["progress"], record["error"]) == (10, 3_000_000, 1, None)
    [job] = record["jobs"]
    assert (job["stages"][0]["name"], job["stages"][-1]["rows"], job["succeeded"]) == ("scan range", 10, True)
    assert sorted(it for stage in job["stages"] for it in stage["inputs"]) == list(range(1, len(job["stages"])))
    assert all(0 < it["startMillis"] <= it["endMillis"] <= record["elapsedMillis"] for it in job["stages"])
    progress = [point["progress"] for point in record["timeline"]]
    assert (progress, progress[-1]) == (sorted(progress), 1)
    assert "AggregateExec" in record["plan"]
    assert "Finished in" in record["log"][-1]


def test_statements_are_filtered_and_paged_newest_first(rest, session, own_server):
    ben = Rest(own_server, "ben")
    ids = [rest.submit(session, f"SELECT {number} AS marker") for number in range(7)]
    failed = ben.submit(ben.open_session(), "SELECT marker FROM nothing", runAsync=True)
    running = rest.submit(session, ENDLESS, runAsync=True)

    def listed(**filters):
        return [statement["id"] for statement in rest.statements(**filters)]

    assert listed() == listed(search="", user="", state="", limit="") == [running, failed, *ids[::-1]]
    assert listed(user="ben") == listed(state="ERROR_STATE") == listed(search="table not found") == [failed]
    assert listed(state="running,Failed") == [running, failed]
    paged, before = [], ""
    while before is not None:
        page = rest.get("statements", search="MARKER", user="ana", limit=3, before=before)
        paged, before = [*paged, [it["id"] for it in page["statements"]]], page["next"]
    assert paged == [ids[:3:-1], ids[3:0:-1], ids[:1]]


def test_events_follow_a_running_statement_to_its_end(rest, session):
    operation = rest.submit(session, ENDLESS, runAsync=True)
    path, lines, progress = f"statements/{operation}/events", [], []
    for event in events(rest.request("GET", path, stream=True)):
        if event["event"] == "log":
            lines.append(event["data"])
            assert event["id"] == str(len(lines))
        else:
            progress.append(json.loads(event["data"]))
        if event["event"] == "progress" and re.search(LIVE_PROGRESS, lines[-1]):
            rest.act(operation, "cancel")
    assert (event["event"], progress[0]["state"], progress[-1]["state"]) == ("end", "RUNNING", "CANCELED")
    assert 0 < progress[-2]["rowsRead"] <= progress[-1]["rowsRead"]
    assert lines == rest.get(f"statements/{operation}")["log"]

    resumed = events(rest.request("GET", path, headers={"Last-Event-ID": "3"}, stream=True))
    assert [event["data"] for event in resumed][:-1] == lines[3:]


def test_other_web_sites_are_refused(rest, session):
    submit, ours = f"sessions/{session}/operations/statement", rest.url
    foreign = [
        {"Host": "evil.example"},
        {"Origin": "http://evil.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:1"},
        {"Sec-Fetch-Site": "same-site"},
    ]
    for headers in foreign:
        assert rest.request("GET", "statements", headers=headers).status_code == 403, headers
        response = rest.request("POST", submit, json={"statement": "SELECT 1"}, headers=headers)
        assert (response.status_code, "access-control-allow-origin" in response.headers) == (403, False), headers
    assert rest.statements() == []
    assert rest.request("GET", "statements", headers={"Origin": ours}).ok
    assert rest.request("GET", "/history", headers={"Sec-Fetch-Site": "cross-site"}).ok


def test_a_proxys_address_goes_in_the_log():
    with (
        servers.tailgate("--set", "tailgate.web.url=https://sql.example.com") as server,
        pyhive_cursor(server) as cursor,
    ):
        cursor.execute("SELECT 1")
        assert "Tracking URL = https://sql.example.com/statements/" in cursor.fetch_logs()[2]


def test_answers_follow_the_openapi_document(rest, session):
    document = rest.get("openapi.json")
    validate(document)
    operation = rest.submit(session, GROUPED)
    rest.submit(session, "SELECT * FROM nothing", runAsync=True)
    checked = 0
    for path, methods in document["paths"].items():
        if (
            content := methods.get("get", {})
            .get("responses", {})
            .get("200", {})
            .get("content", {})
            .get("application/json")
        ):
            answer = rest.get(path.format(id=session if "sessions" in path else operation, number=18))
            OAS31Validator({**content["schema"], "components": document["components"]}).validate(answer)
            checked += 1
    assert checked >= 18


def test_metrics_and_health(rest, session):
    rest.query(session, "SELECT 1")
    rest.submit(session, "SELECT * FROM nothing", runAsync=True)
    rest.submit(session, ENDLESS, runAsync=True)
    families = text_string_to_metric_families(rest.request("GET", "/metrics").text)
    samples = {(it.name, *it.labels.values()): it.value for family in families for it in family.samples}
    assert [samples["tailgate_statements_total", state] for state in ["finished", "failed", "canceled"]] == [1, 1, 0]
    assert samples[("tailgate_statement_duration_seconds_count",)] == 2
    assert samples[("tailgate_sessions",)] == samples[("tailgate_running_statements",)] == 1
    assert rest.get("/health") == {"status": "ok"}
    assert [rest.get("activity")["total"][outcome] for outcome in ["finished", "failed", "stopped"]] == [1, 1, 0]
