"""The Redis that a local cluster starts."""

import os

import pytest
import redis

from cdgrs.errors import CdgrsError
from cdgrs_cli.cluster import LocalCluster
from cdgrs_cli.cluster.redis_server import find_redis, redis_child


@pytest.mark.parametrize(
    ("script", "chosen"),
    [
        ("echo Redis server v=6.2.14 sha=00000000:0", False),
        ("echo cannot load libssl >&2; exit 127", False),
        ("echo Redis server v=10.0.1 sha=00000000:0", True),
    ],
)
def test_a_server_on_the_path_is_used_only_if_it_runs_and_is_recent(tmp_path, monkeypatch, script, chosen):
    program = tmp_path / "redis-server"
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert (find_redis() == str(program)) == chosen
    assert os.access(find_redis(), os.X_OK)


def test_a_damaged_append_only_file_stops_the_start_and_is_left_as_it_is(tmp_path, ports):
    folder = tmp_path / "redis"
    folder.mkdir()
    server, url = redis_child(folder, tmp_path / "first.log", ports.reserve(), os.environ)
    server.start()
    try:
        redis.from_url(url).eval("for n = 1, 300000 do redis.call('SET', 'key', n) end", 0)
    finally:
        server.stop()
    (file,) = folder.rglob("*.incr.aof")
    damaged = file.read_bytes() + b"damage\r\n*1\r\n$4\r\nPING\r\n"
    file.write_bytes(damaged)
    with pytest.raises(CdgrsError, match=r"redis ended.*append only file"), LocalCluster(tmp_path, ["a"]):
        pass
    assert file.read_bytes() == damaged
