"""Connects to SQLite or PostgreSQL, and brings the schema up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice
from draftdeck.serving.settings import Settings

# Known here so that an up-to-date store opens without importing Alembic.
SCHEMA_REVISION = "0003"
_LOCK_WAIT_SECONDS = 5
_MIGRATION_LOCK = 0xDD_DECC
_DAMAGE_CODES = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "XX001", "XX002")
_MISSING_PARTS = ("no such table", "no such column")
# The first with RETURNING.
_OLDEST_SQLITE = (3, 35)


class StoreError(DraftDeckError):
    """The job store cannot be used."""


class StoreUnavailableError(StoreError):
    """The job store is locked, full or out of reach, which may pass."""


class StoreDamagedError(StoreError):
    """Some of the job store cannot be read, which will not pass."""


def database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.home / "draftdeck.db"))
    try:
        url = make_url(settings.database_url.get_secret_value())
    except (ArgumentError, ValueError):
        url = URL.create("")
    if url.drivername in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "postgresql" or (url.drivername == "sqlite" and url.database):
        return url
    raise StoreError(
        Notice("DRAFTDECK_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE.")
    )


def connect(url: URL) -> Engine:
    """An engine that has not yet touched the database."""
    if url.drivername == "sqlite":
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise StoreError(
                Notice(
                    "The job store needs SQLite 3.35 or later, and this Python has {version}. Use another build of "
                    "Python, or PostgreSQL through DRAFTDECK_DATABASE_URL.",
                    version=sqlite3.sqlite_version,
                )
            )
        # A connection to a file costs nothing, and the dashboard has more threads than a pool has places.
        engine = create_engine(url, max_overflow=-1, connect_args={"timeout": _LOCK_WAIT_SECONDS})
        event.listen(engine, "do_connect", lambda *_: _make_folder(Path(str(url.database)).parent))
        event.listen(engine, "connect", _set_pragmas)
        return engine
    try:
        return create_engine(url, pool_pre_ping=True, connect_args={"connect_timeout": _LOCK_WAIT_SECONDS})
    except (ImportError, ArgumentError):
        raise StoreError(
            Notice("PostgreSQL needs its driver. Install it with: pip install 'psycopg[binary]'")
        ) from None


def describe(url: URL) -> str:
    """Where the store is, without its password."""
    return str(url.database) if url.drivername == "sqlite" else url.set(query={}).render_as_string()


@contextmanager
def explained(engine: Engine) -> Iterator[None]:
    """Turns the driver's errors into ours."""
    try:
        yield
    except PoolTimeoutError:
        raise StoreUnavailableError(
            Notice("Every connection to the job store {store} is in use. Try again.", store=describe(engine.url))
        ) from None
    except (DBAPIError, sqlite3.Error, OSError) as error:
        original = getattr(error, "orig", error)
        cause = str(original).strip().partition("\n")[0]
        code = getattr(original, "sqlite_errorname", None) or getattr(original, "sqlstate", None)
        if str(code).startswith(_DAMAGE_CODES) or cause.startswith(_MISSING_PARTS):
            raise _damaged(engine, cause) from None
        message = Notice("Cannot use the job store {store}: {error}.", store=describe(engine.url), error=cause)
        if isinstance(error, OperationalError | sqlite3.OperationalError | OSError):
            raise StoreUnavailableError(message) from None
        raise StoreError(message) from None


def verify(engine: Engine) -> None:
    """Reads every page of an SQLite store, and raises if one is damaged."""
    if engine.name == "sqlite":
        with explained(engine), engine.connect() as connection:
            verdict = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar_one()
        if verdict != "ok":
            raise _damaged(engine, verdict.splitlines()[-1])


def _damaged(engine: Engine, cause: str) -> StoreDamagedError:
    return StoreDamagedError(
        Notice(
            "The job store {store} is damaged: {error}. Stop `draftdeck serve`, then move the store away "
            "with its -wal and -shm files, or put a backup in its place.",
            store=describe(engine.url),
            error=cause,
        )
        if engine.name == "sqlite"
        else Notice(
            "The job store {store} is damaged: {error}. Restore the database from a backup.",
            store=describe(engine.url),
            error=cause,
        )
    )


@contextmanager
def writing(engine: Engine) -> Iterator[Connection]:
    """A transaction that may read and then write."""
    with explained(engine), engine.begin() as connection:
        if engine.name == "sqlite":
            # SQLite waits for the write lock only if it is asked for before the first read.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        yield connection


def migrate(engine: Engine) -> None:
    """Runs the migrations that the database lacks, all or none; refuses one from a newer release."""
    with explained(engine), engine.connect() as connection:
        revision = _revision(connection)
    if revision == SCHEMA_REVISION:
        return

    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config()
    config.set_main_option("script_location", "draftdeck.serving.jobs:migrations")
    if revision not in {None, *(known.revision for known in ScriptDirectory.from_config(config).walk_revisions())}:
        raise StoreError(
            Notice(
                "The job store {store} was written by a newer release of DraftDeck (schema {revision}). Upgrade "
                "DraftDeck, or set DRAFTDECK_HOME to another folder.",
                store=describe(engine.url),
                revision=revision,
            )
        )
    with writing(engine) as connection:
        if engine.name == "postgresql":
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
        config.attributes["connection"] = connection
        command.upgrade(config, "head")


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.execute(text("SELECT version_num FROM alembic_version")).scalar()


def _make_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def _set_pragmas(connection: sqlite3.Connection, _: object) -> None:
    # With WAL, NORMAL can lose the last commits to a power cut but cannot damage the file.
    for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")
