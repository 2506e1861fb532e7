"""A real PostgreSQL server of the tests' own."""

import os
import pwd
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg
import pytest


@pytest.fixture(scope="session")
def postgres_socket_folder():
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        pytest.skip("not installed: PostgreSQL")
    programs = Path(found).resolve().parent
    # PostgreSQL refuses to run as root.
    user = pwd.getpwnam("nobody").pw_uid if os.getuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            os.chown(folder, user, -1)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        run("initdb", "--username=draftdeck", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "--log=log", "-o", f"-c listen_addresses= -c unix_socket_directories={folder} -F")
        yield folder
        run("pg_ctl", "stop", "--mode=immediate")


@pytest.fixture
def postgres(postgres_socket_folder, monkeypatch):
    """Makes an empty database the job store, and returns its URL."""
    name = f"jobs_{uuid.uuid4().hex}"
    with psycopg.connect(host=postgres_socket_folder, user="draftdeck", dbname="postgres", autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
    url = f"postgresql://draftdeck:unused-password@/{name}?host={postgres_socket_folder}"
    monkeypatch.setenv("DRAFTDECK_DATABASE_URL", url)
    return url


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.postgres)])
def either_database(request):
    if request.param == "postgresql":
        request.getfixturevalue("postgres")
