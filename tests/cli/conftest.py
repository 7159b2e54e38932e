"""Running `cdgrs` commands in the test's own process."""

import csv
import io
import json
from dataclasses import dataclass

import pytest

from cdgrs_cli.main import run


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out, newline="")))

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cdgrs(gateway, monkeypatch, capsys):
    """`cdgrs(...)` runs a command against the module's `gateway`, and checks its exit status."""
    monkeypatch.setenv("CDGRS_ADDRESS", gateway)

    def command(*arguments, status=0):
        capsys.readouterr()
        outcome = Outcome(run([str(argument) for argument in arguments]), *capsys.readouterr())
        assert outcome.status == status, outcome.err
        return outcome

    return command


@pytest.fixture
def saved(tmp_path):
    """`saved(content)` writes a file and returns its path."""

    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
