"""The same queries on a real PostgreSQL server."""

import pytest

from draftdeck.measuring.insights import JobFilter, Scope, find_jobs, job_detail, jobs_csv, overview, standings
from draftdeck.serving.jobs import Store
from tests.jobs.conftest import postgres, postgres_socket_folder  # noqa: F401
from tests.support.history import History


@pytest.mark.usefixtures("postgres")
def test_every_view_reads_a_postgresql_store():
    with Store() as store:
        history = History(store).run("none").job(speed=25, language="ja-JP").run()
        history.job("売上_Q3", speed=20, steps=200, accepted=(150, 90, 6), reasoning_tokens=250, language="ja-JP")

        seen = overview(store, Scope(benchmarks=False))

        assert store.engine.name == "postgresql"
        assert [advice.kind for advice in seen.advice] == ["slower", "too_deep", "thinking"]
        assert (seen.current.totals.acceptance, len(seen.changes)) == (pytest.approx(0.41), 1)
        assert [job["job"] for job in find_jobs(store, JobFilter("上_q nemotron", method="dspark")).jobs] == ["売上_Q3"]
        assert [group.name for group in seen.breakdown.languages] == ["ja-JP"]
        assert standings(store).advice == seen.advice[:1]
        assert b"".join(jobs_csv(store, JobFilter())).count(b"\r\n") == 3
        assert job_detail(store, "売上_Q3").positions.accepted == (150, 90, 6)
