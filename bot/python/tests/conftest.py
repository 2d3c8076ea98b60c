"""Real servers, from the program that LIFEJAR_BIN names or else the debug build."""

import os
import subprocess
import uuid
from pathlib import Path

import pytest

import lifejar

ROOT = Path(__file__).parents[3]
PROGRAM = Path(os.environ.get("LIFEJAR_BIN", ROOT / "target/debug/lifejar"))
OPERATOR = "operator-key-for-tests"

os.environ["no_proxy"] = "127.0.0.1"


class Server:
    def __init__(self, data, *flags):
        self.command = [PROGRAM, "serve", "--data", data, "--key", OPERATOR, "--paused", *flags]
        self.address = "127.0.0.1:0"
        self.start()

    def start(self):
        self.process = subprocess.Popen([*self.command, "--listen", self.address], stdout=subprocess.PIPE, text=True)
        with self.process.stdout as said:
            self.address = said.readline().strip().removeprefix("lifejar listening on http://")
        self.url = f"ws://{self.address}"

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("data"), "--no-rate-limits")
    yield server
    server.kill()


@pytest.fixture
def limited_server(tmp_path):
    server = Server(tmp_path)
    yield server
    server.kill()


@pytest.fixture
def link(server):
    """The keeper's link of an empty jar of 64×48."""
    return lifejar.create(server.url, name=uuid.uuid4().hex, width=64, height=48)


@pytest.fixture
def jar(link):
    with lifejar.connect(link, colour="blue") as jar:
        yield jar
