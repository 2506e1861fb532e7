"""The job store on SQLite and PostgreSQL: totals, migrations, retention and backup."""

import json
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import URL, Pool, create_engine
from sqlalchemy import event as sqlalchemy_event
from sqlmodel import SQLModel

from draftdeck.errors import DraftDeckError
from draftdeck.serving.engine import EngineChoice
from draftdeck.serving.jobs import (
    Call,
    CallEnded,
    CallStarted,
    Job,
    Recorder,
    Render,
    Reported,
    Status,
    StillRunning,
    Store,
)
from draftdeck.serving.jobs.database import SCHEMA_REVISION, StoreError, StoreUnavailableError, connect, explained
from draftdeck.serving.service import open_session
from draftdeck.serving.settings import Settings
from tests.support.command import draftdeck
from tests.support.places import DATA
from tests.support.replay import ReplayEngine
from tests.support.serving import GatewayClient, stored, wait_until

DAY = 86400


def call(job, name, start, end, status=Status.DONE, **columns):
    return [CallStarted(job, start, name), CallEnded(job, end, name, status, columns)]


def deck(job, at):
    return [*call(job, f"call of {job}", at, at + 2, completion_tokens=50), Reported(job, at + 3, slides=8)]


def make_a_deck(say):
    with ReplayEngine() as engine, open_session(EngineChoice(url=engine.url), say) as session:
        gateway = GatewayClient(session.url, session.key)
        assert gateway.chat("週報").status_code == 200
        return gateway.report("週報", slides=8, warnings=["表を分けました"])


def test_the_migrations_make_the_tables_that_the_code_expects(either_database):
    with Store() as store, store.engine.connect() as connection:
        context = MigrationContext.configure(connection)

        assert compare_metadata(context, SQLModel.metadata) == []
        assert context.get_current_revision() == SCHEMA_REVISION


def test_overlapping_calls_count_once_in_engine_time_and_unknowns_stay_out_of_rates(either_database):
    events = [
        *call("job", "a", 100, 104, completion_tokens=41, decoded_tokens=40, decode_seconds=2.0),
        *call("job", "b", 101, 105, completion_tokens=19),
        *call("job", "c", 108, 109, Status.CANCELLED),
    ]
    with Store() as store:
        for event in sorted(events, key=lambda event: event.at):
            store.write([event])
        figures = store.figures("job")

    assert (figures["seconds"], figures["engine_seconds"], figures["cancelled_calls"]) == (9, 6, 1)
    assert (figures["tokens_per_second"], figures["stream_tokens_per_second"]) == (10, 20)
    assert (figures["prompt_tokens"], figures["drafted_tokens"], figures["acceptance"]) == (None, None, None)


def test_writers_that_start_at_once_share_a_new_store_and_a_new_job(either_database):
    def write(writer):
        with Store() as store:
            for number in range(5):
                store.write(call("shared", f"{writer}-{number}", 1, 2, completion_tokens=1))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(6)))

    (job,) = stored(Job)
    assert (job.calls, job.completion_tokens, len(stored(Call))) == (30, 30, 30)


def test_idle_jobs_end_by_how_their_calls_went(either_database):
    with Store() as store:
        for status in (Status.DONE, Status.CUT_OFF, Status.FAILED, Status.CANCELLED):
            store.write(call(status.value, status.value, 1, 2, status))
        store.write([CallStarted("abandoned", 1, "a"), CallStarted("live", 1, "b"), StillRunning("live", time.time())])
        store.write([CallStarted("reported", 1, "c"), Reported("reported", 2)])

        store.end_stale_jobs()

    assert {job.id: job.status for job in stored(Job)} == {
        "done": "done",
        "cut_off": "done",
        "failed": "failed",
        "cancelled": "cancelled",
        "abandoned": "interrupted",
        "live": "running",
        "reported": "done",
    }
    assert [call.job_id for call in stored(Call, status="running")] == ["live"]


def test_a_reported_job_keeps_its_status_when_a_call_outlives_the_gateway():
    started, interrupted = call("deck", "a", 1, 3, Status.INTERRUPTED)
    with Store() as store:
        store.write([started, Reported("deck", 2, Status.CANCELLED), interrupted])

        assert store.figures("deck")["status"] == "cancelled"


def test_retention_deletes_old_jobs_with_their_calls_and_renders(either_database, monkeypatch):
    now = time.time()
    with Store() as store:
        store.write([*deck("old", now - 31 * DAY), *deck("new", now - 29 * DAY), *deck("reopened", now - 40 * DAY)])
        store.write([Reported("reopened", now)])
    monkeypatch.setenv("DRAFTDECK_RETENTION_DAYS", "30")

    Recorder(Settings(), print).close()

    assert {job.id for job in stored(Job)} == {"new", "reopened"}
    assert {row.job_id for row in (*stored(Call), *stored(Render))} == {"new", "reopened"}


def test_the_gateway_records_to_postgresql_and_outlasts_a_dropped_connection(postgres, home):
    assert make_a_deck(print)["accepted_by_position"] == [2, 2, 0]
    with closing(Recorder(Settings(), print)) as recorder, psycopg.connect(postgres, autocommit=True) as admin:
        wait_until(lambda: recorder.figures("週報"))
        admin.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        recorder.record(Reported("週報", time.time(), slides=9))
        wait_until(lambda: stored(Job, slides=9))

    assert [(job.calls, job.completion_tokens) for job in stored(Job)] == [(1, 3)]
    assert not (home / "draftdeck.db").exists()
    with Store() as store, pytest.raises(StoreError, match="pg_dump"):
        store.backup(home / "copy")


def test_a_database_url_that_cannot_be_used_is_explained_without_its_password(tmp_path, monkeypatch):
    for url in (f"postgresql://me:hunter2@/jobs?host={tmp_path}", "mysql://me:hunter2@host/jobs", "hunter2"):
        monkeypatch.setenv("DRAFTDECK_DATABASE_URL", url)

        with pytest.raises(StoreError, match=r"Cannot use the job store|must look like") as raised:
            Store()
        assert "hunter2" not in str(raised.value)


def test_a_store_written_by_release_0_1_opens(home):
    home.mkdir()
    shutil.copy(DATA / "stores" / "0.1.0.db", home / "draftdeck.db")
    expected = json.loads((DATA / "stores" / "0.1.0.json").read_text(encoding="utf-8"))

    with Store() as store:
        found = store.recent(10)
        store.write(deck("later", time.time()))

    assert [{key: job[key] for key in expected[0]} for job in found] == expected


def test_a_store_from_a_newer_release_is_refused_and_left_alone(home):
    Store().close()
    with closing(sqlite3.connect(home / "draftdeck.db")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    before, said = (home / "draftdeck.db").read_bytes(), []

    served = draftdeck("serve", "--port", 0)
    figures = make_a_deck(said.append)

    assert (served.returncode, served.stderr.count("\n"), "newer release" in served.stderr) == (1, 1, True)
    assert (figures["completion_tokens"], ["newer release" in line for line in said]) == (3, [True])
    assert (home / "draftdeck.db").read_bytes() == before


def test_a_damaged_store_is_explained_and_fails_no_deck(home):
    home.mkdir()
    (home / "draftdeck.db").write_text("not a database\n" * 100)
    said = []

    figures = make_a_deck(said.append)

    assert (figures["slides"], figures["drafted_tokens"]) == (8, 6)
    assert ["put a backup in its place" in line for line in said] == [True]


def test_a_full_store_still_gives_figures_and_catches_up_when_there_is_room():
    Store().close()
    is_full, said = [True], []

    def limit_size(connection, *_):
        # SQLite then answers exactly as it does on a full disk.
        connection.execute(f"PRAGMA max_page_count = {1 if is_full else 10**6}")

    sqlalchemy_event.listen(Pool, "checkout", limit_size)
    try:
        with closing(Recorder(Settings(), said.append)) as recorder:
            recorder.record(Reported("deck", time.time(), slides=8, warnings=["long " * 5000]))
            assert recorder.figures("deck")["slides"] == 8
            assert "database or disk is full" in wait_until(lambda: said)[0]

            is_full.clear()
            wait_until(lambda: stored(Job, id="deck"))
    finally:
        sqlalchemy_event.remove(Pool, "checkout", limit_size)


def test_an_event_that_cannot_be_stored_does_not_take_others_with_it():
    said = []
    with closing(Recorder(Settings(), said.append)) as recorder:
        for job, slides in (("before", 1), ("too many", 2**70), ("after", 2)):
            recorder.record(Reported(job, time.time(), slides=slides))

    assert ({job.id for job in stored(Job)}, recorder.lost_events, len(said)) == ({"before", "after"}, 1, 1)


def test_the_commands_list_back_up_and_prune(tmp_path):
    copy = tmp_path / "it's a copy.db"
    with Store() as store:
        store.write([*deck("old", time.time() - 9 * DAY), *deck("[bold]週報\x1b[2J", time.time() - 9)])

        assert draftdeck("store", "backup", copy).returncode == 0
        with pytest.raises(StoreError, match="exists already"):
            store.backup(copy)
    heading, new, old = draftdeck("jobs").stdout.splitlines()
    pruned = draftdeck("store", "prune", "--days", 7)

    assert (heading.split()[:2], new.split()[0], "\x1b" in new) == (["Job", "Started"], "[bold]週報", False)
    assert old.split()[3:] == ["done", "1", "8", "3.0", "25.0", "-", "-"]
    assert (pruned.stderr, len(stored(Job))) == ("Deleted 1 job.\n", 1)
    with Store(Settings(database_url=f"sqlite:///{copy}")) as restored:
        assert len(restored.recent(10)) == 2


@pytest.mark.parametrize("days", ["0", "a month", "nan"])
def test_a_retention_that_makes_no_sense_is_refused_by_name(monkeypatch, days):
    monkeypatch.setenv("DRAFTDECK_RETENTION_DAYS", days)

    with pytest.raises(DraftDeckError, match="DRAFTDECK_RETENTION_DAYS"):
        Store()


def test_every_thread_of_the_dashboard_gets_a_connection(tmp_path):
    engine = connect(URL.create("sqlite", database=str(tmp_path / "jobs.db")))
    with ExitStack() as held:
        held.callback(engine.dispose)
        connections = [held.enter_context(engine.connect()) for _ in range(40)]
        assert connections[-1].exec_driver_sql("SELECT 1").scalar() == 1


def test_a_full_pool_may_pass_and_a_missing_table_will_not(tmp_path):
    engine = create_engine(f"sqlite:///{tmp_path / 'jobs.db'}", pool_size=1, max_overflow=0, pool_timeout=0.01)
    with engine.connect() as connection:
        with pytest.raises(StoreUnavailableError, match="is in use"), explained(engine):
            engine.connect()
        with pytest.raises(StoreError, match="is damaged: no such table"), explained(engine):
            connection.exec_driver_sql("SELECT * FROM job")
    engine.dispose()


def test_an_sqlite_that_is_too_old_is_named(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))

    with pytest.raises(StoreError, match=r"needs SQLite 3\.35"):
        Store()
