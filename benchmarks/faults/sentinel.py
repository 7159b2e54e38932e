"""A Redis master and its replicas under a Sentinel, each as its own process."""

import json
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import redis

from benchmarks.faults.traffic import wait_for
from cdgrs.names import split_address
from cdgrs_cli.cluster.child import Child
from cdgrs_cli.cluster.ports import Ports
from cdgrs_cli.cluster.supervisor import Supervisor

MASTER_NAME, _PASSWORD = "main", "secret"
_SERVER = f"appendonly yes\nappendfsync always\nmasterauth {_PASSWORD}\nrepl-diskless-sync-delay 0\n"
_SENTINEL = (
    f"sentinel auth-pass {MASTER_NAME} {_PASSWORD}\nsentinel down-after-milliseconds {MASTER_NAME} 2000\n"
)


@dataclass
class SentinelGroup:
    """The first of the servers is the master at the start."""

    servers: list[Child]
    sentinel: Child

    @property
    def env(self) -> dict[str, str]:
        """The settings of a service that uses the group."""
        return {
            "CDGRS_REDIS_URL": f"redis://:{_PASSWORD}@{MASTER_NAME}",
            "CDGRS_REDIS_SENTINELS": json.dumps([self.sentinel.address]),
        }

    def fail_over(self) -> None:
        """Ask for a planned failover."""
        connect(self.sentinel).execute_command("SENTINEL", "FAILOVER", MASTER_NAME)

    @property
    def master(self) -> Child:
        port = connect(self.sentinel).sentinel_master(MASTER_NAME)["port"]
        return next(server for server in self.servers if split_address(server.address)[1] == port)


def connect(child: Child) -> Any:
    """Return a client of one of a group's processes."""
    return redis.from_url(f"redis://:{_PASSWORD}@{child.address}", protocol=2)


@contextmanager
def sentinel_group(folder: Path, replicas: int) -> Iterator[SentinelGroup]:
    """Yield a group whose replicas are in step, and known to its Sentinel."""
    with closing(Ports()) as ports, Supervisor() as supervisor:

        def start(program: str, config: str) -> Child:
            host, port = split_address(address := ports.reserve())
            file = folder / str(port) / "redis.conf"
            file.parent.mkdir(parents=True)
            file.write_text(f"bind {host}\nport {port}\ndir {file.parent}\nrequirepass {_PASSWORD}\n{config}")
            child = Child(program, [program, str(file)], os.environ, file.with_name("log"), address)
            supervisor.add([child])
            child.start()
            return child

        master = start("redis-server", _SERVER)
        where = master.address.replace(":", " ")
        servers = [master, *(start("redis-server", f"{_SERVER}replicaof {where}") for _ in range(replicas))]
        wait_for(lambda: _count_online(master) == replicas)
        sentinel = start("redis-sentinel", f"sentinel monitor {MASTER_NAME} {where} 1\n{_SENTINEL}")
        wait_for(lambda: _count_linked(sentinel) == replicas)
        yield SentinelGroup(servers, sentinel)


def _count_online(master: Child) -> int:
    return str(connect(master).info("replication")).count("online")


def _count_linked(sentinel: Child) -> int:
    return sum(each["master-link-status"] == "ok" for each in connect(sentinel).sentinel_slaves(MASTER_NAME))
