import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from hypothesis import settings

from chalknote import Annotator
from chalknote.app import create_app

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("CHALKNOTE_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(scope="session")
def annotator():
    return Annotator()


@pytest.fixture(scope="session")
def client(annotator):
    return create_app(annotator, port=8737, secret="ab" * 16).test_client()


@pytest.fixture
def running_helper():
    """Starts the real command on a free port, and yields the port and the process."""

    @contextmanager
    def start(command=(sys.executable, "-m", "chalknote"), env=None, cwd=None):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        process = subprocess.Popen(
            [*command, "serve", "--no-open", "--port", str(port)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | (env or {}),
            cwd=cwd,
            encoding="utf-8",
        )
        try:
            assert "ready" in process.stdout.readline()
            yield port, process
        finally:
            process.kill()
            process.wait()

    return start
