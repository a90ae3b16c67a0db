"""The archive through crashes and restarts, and the history server over it."""

import os
import re
import shutil
import signal
import stat

from connections import pyhive_cursor
from harness import servers
from harness.rest import Rest
from harness.waiting import wait_for
from statements import ENDLESS, FAILS_WHILE_RUNNING, LIVE_PROGRESS

OFTEN = ("--set", "tailgate.history.interval=50ms")


def run(server, *statements):
    """Returns their ids. Each stays open."""
    rest = Rest(server, "ana")
    session = rest.open_session()
    return [rest.submit(session, sql) for sql in statements]


def shut_down(server):
    os.kill(server.pid, signal.SIGTERM)
    os.waitid(os.P_PID, server.pid, os.WEXITED | os.WNOWAIT)


def contents(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


def test_the_history_server_serves_what_the_gateways_did_and_changes_nothing(tmp_path):
    homes = [tmp_path / "a", tmp_path / "b"]
    folders = ",".join(str(home / "archive") for home in homes)
    with servers.history("--archive-dir", folders, *OFTEN) as server:
        history = Rest(server)
        assert (history.statements(), history.get("/health")) == ([], {"status": "degraded"})
        with servers.tailgate(home=homes[0]) as first, servers.tailgate(home=homes[1]) as second:
            ids = (
                run(first, "SELECT count(*) FROM range(1000000)") + run(second, "SHOW TABLES") + run(first, "SELECT 3")
            )
            gateway = Rest(first)
            live = gateway.get(f"statements/{ids[2]}")
            assert [it["id"] for it in history.wait_for_statements(3)] == ids[::-1]
            assert history.get(f"statements/{ids[2]}") == live
            for path in [f"statements/{ids[0]}", f"statements/{ids[0]}/log", f"statements/{ids[0]}/events", "/history"]:
                assert history.request("GET", path).text == gateway.request("GET", path).text
        assert history.get("/health") == {"status": "ok"}
        assert history.request("POST", "sessions", json={}).status_code == 404

        (homes[0] / "archive/notes.txt").write_text("foreign")
        (homes[0] / "archive/broken.v1.statements").write_bytes(b"\xff" * 1000)
        before = contents(homes[0])
        shutil.move(homes[1], tmp_path / "away")
        wait_for(lambda: len(history.get("status")["problems"]) == 2, lambda: history.get("status"))
        assert len(history.statements()) == 3
        assert history.request("GET", f"statements/{ids[1]}").status_code == 503

        shutil.move(tmp_path / "away", homes[1])
        assert history.get(f"statements/{ids[1]}")["sql"] == "SHOW TABLES"
        next((homes[1] / "archive").iterdir()).unlink()
        history.wait_for_statements(2)
        assert contents(homes[0]) == before


def test_a_kill_leaves_running_statements_interrupted_and_ended_ones_as_they_were(tmp_path):
    with servers.tailgate(home=tmp_path) as server:
        rest = Rest(server, "ana")
        [archived] = run(server, "SELECT 1")
        quiet = rest.open_session({"hive.server2.logging.operation.level": "NONE"})
        running, unlogged = (rest.submit(it, ENDLESS, runAsync=True) for it in (rest.open_session(), quiet))
        log = wait_for(
            lambda: re.search(f"(?s).*{LIVE_PROGRESS}", rest.request("GET", f"statements/{running}/log").text), str
        )
        whole = rest.get(f"statements/{archived}")
        [just_ended] = run(server, "SELECT 2")
    for _ in range(2):
        with servers.tailgate(home=tmp_path) as server:
            rest = Rest(server)
            assert [(it["id"], it["state"], it["user"], it["sql"]) for it in rest.statements()] == [
                (just_ended, "FINISHED", "ana", "SELECT 2"),
                (unlogged, "INTERRUPTED", "ana", ENDLESS),
                (running, "INTERRUPTED", "ana", ENDLESS),
                (archived, "FINISHED", "ana", "SELECT 1"),
            ]
            assert rest.get("status")["archives"][0]["statements"] == 4
            assert rest.request("GET", f"statements/{running}/log").text.startswith(log[0])
            assert rest.get(f"statements/{archived}") == whole
            assert list((tmp_path / "operation_logs").iterdir()) == []


def test_a_shutdown_archives_everything(tmp_path):
    with servers.tailgate("--set", "tailgate.shutdown.timeout=0", home=tmp_path) as server:
        rest = Rest(server)
        rest.submit(rest.open_session(), ENDLESS, runAsync=True)
        run(server, "SELECT 1")
        shut_down(server)
    with servers.history("--archive-dir", tmp_path / "archive") as server:
        assert [it["state"] for it in Rest(server).wait_for_statements(2)] == ["FINISHED", "INTERRUPTED"]


def test_no_secret_is_kept_and_only_the_owner_reads_the_archive(tmp_path):
    archive = tmp_path / "data/kept"
    archive.parent.mkdir()
    with servers.tailgate("--data", archive.parent, "--set", f"tailgate.archive.folder={archive}") as server:
        rest = Rest(server)
        session = rest.open_session({"fs.s3a.secret.key": "hunter2", "hive.server2.logging.operation.level": "VERBOSE"})
        ids = [
            rest.submit(session, sql, runAsync=True, confOverlay={"db.password": "hunter2"})
            for sql in [
                "SET api.token=hunter2",
                "CREATE TABLE t USING jdbc OPTIONS (url 'jdbc:x://h?password=hunter2', password 'hunter2')",
                "SELECT concat('${db.password}', id) FROM range(3)",
                "SELECT CAST('${fs.s3a.secret.key}' AS INT)",
                "SELECT * FROM (SELECT string(id) AS password FROM range(3)) WHERE password = 'hunter2'",
                f"SELECT * FROM csv.`{archive}`",
            ]
        ]
        with servers.history("--archive-dir", archive, *OFTEN) as history:
            summaries = Rest(history).wait_for_statements(len(ids))
        assert summaries[0]["error"]["sqlState"] == "42501"
        paths = [f"statements/{it}" for it in ids] + ["statements", "admin/sessions", "admin/operations"]
        for path in paths:
            assert "hunter2" not in rest.request("GET", path).text, path
        assert "(redacted)" in rest.get(paths[2])["plan"]
        assert [stat.S_IMODE(path.stat().st_mode) for path in [archive, *archive.iterdir()]] == [0o700, 0o600]


def test_statements_wait_for_an_archive_that_cannot_be_written(tmp_path):
    archive = tmp_path / "archive"
    with servers.tailgate(home=tmp_path) as server, pyhive_cursor(server) as cursor:
        rest = Rest(server)
        archive.rmdir()
        archive.write_text("a file, where the folder should be")
        cursor.execute(FAILS_WHILE_RUNNING, async_=True)
        wait_for(lambda: rest.get("/health")["status"] == "degraded", lambda: rest.get("status"))
        [waiting] = rest.wait_for_statements(1, state="failed")
        archive.unlink()
        with servers.history("--archive-dir", archive, *OFTEN) as history:
            assert Rest(history).wait_for_statements(1, state="failed") == [waiting]


def test_a_shutdown_leaves_what_it_cannot_archive_for_the_next_start(tmp_path):
    with servers.tailgate(home=tmp_path) as server:
        (tmp_path / "archive").rmdir()
        (tmp_path / "archive").write_text("a file, where the folder should be")
        [kept] = run(server, "SELECT 1")
        shut_down(server)
    (tmp_path / "archive").unlink()
    with servers.tailgate(home=tmp_path) as server:
        assert [(it["id"], it["state"]) for it in Rest(server).statements()] == [(kept, "FINISHED")]


def test_old_statements_go_from_an_idle_gateway():
    with servers.tailgate("--set", "tailgate.archive.max.age=1s") as server:
        run(server, "SELECT 1")
        Rest(server).wait_for_statements(0)
