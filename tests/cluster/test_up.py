"""`cdgrs up`, as an operator runs it."""

import os
import re
import signal
import socket
import stat
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from cdgrs.client import Client
from tests.waiting import eventually

CDGRS = str(Path(sys.executable).with_name("cdgrs"))


def command(folder, *options):
    return [CDGRS, "up", "--data-dir", str(folder), "--domains=a", "--port=0", "--http-port=0", *options]


@contextmanager
def up(folder, *options, env=None):
    """Yield the launcher, its processes and a client, once it is ready."""
    with subprocess.Popen(command(folder, *options), stdout=subprocess.PIPE, text=True, env=env) as launcher:
        try:
            line = launcher.stdout.readline()
            assert line.startswith("ready")
            with Client(re.search(r"CDGRS_ADDRESS=(\S+)", line)[1]) as client:
                yield launcher, psutil.Process(launcher.pid).children(recursive=True), client
        finally:
            launcher.terminate()


def refusal(folder, *options):
    result = subprocess.run(command(folder, *options), capture_output=True, text=True, timeout=120)
    assert result.returncode != 0
    assert result.stdout == ""
    assert len(result.stderr.splitlines()) == 1, result.stderr
    return result.stderr


def have_ended(processes):
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(has_ended, processes))


def ratings(client):
    return {rating.item_id: rating.rating for rating in client.list_ratings("a", "ann").ratings}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_everything(tmp_path, number):
    with up(tmp_path) as (launcher, processes, _):
        launcher.send_signal(number)
        assert launcher.wait() == 0
        assert len(processes) >= 4
        assert have_ended(processes)


def test_nothing_outlives_a_killed_launcher(tmp_path):
    with up(tmp_path) as (launcher, processes, _):
        processes[-1].suspend()
        launcher.kill()
        eventually(lambda: have_ended(processes))


def test_ratings_and_scale_survive_kill_9_of_everything_and_another_redis(tmp_path):
    bare = {**os.environ, "PATH": str(tmp_path)}  # Only the packaged server is left.
    with up(tmp_path, "--scale", "a=0:10", env=bare) as (launcher, processes, client):
        client.rate("a", "bob", "x", 1)
        client.erase_user("bob")  # Rewrites Redis's files.
        for number in range(50):
            client.rate("a", "ann", f"item{number}", number % 11)
        psutil.Process(launcher.pid).suspend()
        for process in processes:
            process.kill()
        launcher.kill()
    with up(tmp_path) as (_, _, client):
        assert ratings(client) == {f"item{number}": number % 11 for number in range(50)}
        assert client.get_status().domains[0].max_rating == 10


def test_a_running_cluster_is_private_and_keeps_its_folder_to_itself(tmp_path):
    folder = tmp_path / 'my "data" é'
    with up(folder, "--replicas", "a=2,aggregator=2", "--replicas", "gateway=2") as (_, processes, client):
        assert "another cluster is running" in refusal(folder)
        client.rate("a", "ann", "x", 4)
        assert ratings(client) == {"x": 4}

        programs = [process.cmdline()[-1] for process in processes]
        assert [programs.count(f"cdgrs_{name}") for name in ("domain", "aggregator", "gateway")] == [2, 2, 2]
        password = re.search(r'requirepass "(\w{32,})"', (folder / "redis/redis.conf").read_text())[1]
        assert not any(password in " ".join(process.cmdline()) for process in processes)
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
        listening = [c for p in processes for c in p.net_connections() if c.status == psutil.CONN_LISTEN]
        assert {c.laddr.ip.removeprefix("::ffff:") for c in listening} == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("option", "named"),
    [
        ("--domains=a,a", "twice"),
        ("--domains=gateway", "another service"),
        ("--domains=../a", "domains"),
        ("--domains=,", "at least one"),
        ("--replicas=b=2", "'b'"),
        ("--replicas=a=0", "replicas"),
        ("--replicas=a=two", "'two'"),
        ("--replicas=2", "hotels=2"),
        ("--scale=b=0:10", "'b'"),
        ("--scale=a=10:0", "(?i)scale"),
        (f"--data-dir={__file__}", "data-dir"),
    ],
)
def test_a_bad_option_is_named_in_one_line(tmp_path, option, named):
    assert re.search(named, refusal(tmp_path, option))


@pytest.mark.parametrize("option", ["port", "http-port"])
def test_a_port_in_use_is_named_in_one_line(tmp_path, option):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"{option}: cannot listen on {port}" in refusal(tmp_path, f"--{option}={port}")
