"""Every format of the job store opens, whole, on SQLite and on PostgreSQL."""

import json
import shutil

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, create_engine, text
from sqlmodel import select

from draftdeck.messages import translated
from draftdeck.serving.jobs import Call, Job, Render, Store, database
from draftdeck.serving.settings import Settings
from tests.jobs.week import WEEK, deck
from tests.support.places import DATA
from tests.support.serving import stored

TABLES = ("engine_run", "job", "call", "render")


@pytest.fixture
def install(either_database, tmp_path):
    """Makes a stored file the job store, still in its own format."""

    def copy_in(name):
        source = create_engine(f"sqlite:///{shutil.copy(DATA / 'stores' / f'{name}.db', tmp_path)}")
        target = database.connect(database.database_url(Settings()))
        with source.connect() as reading, target.begin() as writing:
            config = Config(attributes={"connection": writing})
            config.set_main_option("script_location", "draftdeck.serving.jobs:migrations")
            command.upgrade(config, reading.scalar(text("SELECT version_num FROM alembic_version")))
            (tables := MetaData()).reflect(reading)
            for table in map(tables.tables.get, TABLES):
                for row in reading.execute(table.select()).mappings():
                    numbered_here = {"id"} if table.name == "render" else ()
                    writing.execute(table.insert(), {key: row[key] for key in row if key not in numbered_here})
        source.dispose()
        target.dispose()

    return copy_in


@pytest.mark.parametrize("name", ["0.1.0", "r0002", "r0003"])
def test_a_store_of_each_format_gives_the_figures_that_it_gave(install, name):
    install(name)
    expected = json.loads((DATA / "stores" / f"{name}.json").read_text(encoding="utf-8"))

    with Store() as store:
        found = store.recent(10)

    assert [{key: job[key] for key in expected[0]} for job in found] == expected


def test_the_third_format_keeps_its_messages_translatable_and_its_held_time(install):
    install("r0003")

    with Store() as store:
        [warning] = store.figures("held deck")["warnings"]

    assert translated(warning, "ja").startswith("スライド 2：")
    assert [(render.work_seconds, render.held_seconds) for render in stored(Render, job_id="held deck")] == [(2.5, 5.5)]
    assert [call.gateway_held_seconds for call in stored(Call, job_id="held deck")] == [5.5]


def test_a_migrated_store_holds_what_the_same_jobs_would_leave_today(install, tmp_path):
    install("r0001-week")
    later = [event for job in {event.job for event in WEEK} for event in deck(job, 9000)]

    def contents(store):
        with store.session() as session:
            jobs, renders = session.exec(select(Job)).all(), session.exec(select(Render)).all()
        return (
            {job.id: (store.figures(job.id), job.search_text) for job in jobs},
            {(render.job_id, render.ended_at): render.model_dump(exclude={"id"}) for render in renders},
        )

    with Store() as migrated, Store(Settings(database_url=f"sqlite:///{tmp_path}/new.db")) as new:
        new.write(WEEK)
        new.end_stale_jobs()
        assert contents(migrated) == contents(new)

        for store in (migrated, new):
            store.write(later)
        assert contents(migrated) == contents(new)
    assert {(call.purpose, call.language, call.gateway_queue_seconds) for call in stored(Call)} == {(None, None, None)}
