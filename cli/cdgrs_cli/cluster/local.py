"""The layout of a local cluster: which programs run, with which settings, in which order."""

import json
import os
import re
import secrets
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from cdgrs.channels import RECONNECT_SECONDS
from cdgrs.errors import invalid
from cdgrs.names import AGGREGATOR, DOMAIN_NAME, GATEWAY, REDIS, RESERVED
from cdgrs_cli.cluster.child import Child
from cdgrs_cli.cluster.folder import claim
from cdgrs_cli.cluster.kernels import PACKAGES, kernels_are_compiled, note_kernels_compiled
from cdgrs_cli.cluster.ports import LOOPBACK, Ports
from cdgrs_cli.cluster.redis_server import redis_child
from cdgrs_cli.cluster.supervisor import Supervisor

_MOST_REPLICAS = 64


class LocalCluster:
    """Redis and each service as its own process. Entering it returns when all of it answers.

    `replicas` and `scales` (such as "0:10") go by service name. Port 0 is any free port. The
    services get the settings in `env` and no other `CDGRS_` variable, so that a throw-away cluster
    cannot reach a real one's Redis. With CDGRS_REDIS_URL among them, no Redis is started.
    """

    def __init__(
        self,
        data_dir: str | Path,
        domains: Sequence[str],
        *,
        port: int = 0,
        http_port: int = 0,
        host: str = LOOPBACK,
        replicas: Mapping[str, int] | None = None,
        scales: Mapping[str, str] | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self.data_dir = Path(data_dir).expanduser().absolute()
        self.domains = list(domains)
        self.processes: dict[str, list[Child]] = {}
        self.internal_key = secrets.token_hex(24)
        self._replicas, self._scales = replicas or {}, scales or {}
        self._host, self._port, self._http_port = host, port, http_port
        self._check()
        self._env = {
            **{name: value for name, value in os.environ.items() if not name.upper().startswith("CDGRS_")},
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
            "MALLOC_ARENA_MAX": "2",
            "CDGRS_TLS_SERVER_NAME": "localhost",
            **(env or {}),
            "CDGRS_INTERNAL_KEY": self.internal_key,
        }
        self.redis_url = self._env.get("CDGRS_REDIS_URL", "")
        self._ports = Ports()

    @property
    def address(self) -> str:
        """The gateways' gRPC addresses, joined by commas."""
        return ",".join(child.address for child in self.processes[GATEWAY])

    @property
    def http_address(self) -> str:
        """The first gateway's HTTP address."""
        return self.processes[GATEWAY][0].http_address

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.callback(self._ports.close)
            public = self._ports.reserve(self._port), self._ports.reserve(self._http_port, "http-port")
            supervisor = stack.enter_context(Supervisor([stack.enter_context(claim(self.data_dir))]))
            self._lay_out(*public)
            self._start(supervisor)
            self._running = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    def wait(self) -> None:
        """Serve until a signal interrupts this."""
        while True:
            time.sleep(3600)

    def _check(self) -> None:
        if not self.domains:
            raise invalid("domains", "name at least one")
        for name in self.domains:
            if not re.fullmatch(DOMAIN_NAME, name):
                raise invalid("domains", f"{name!r} is not a name of letters, digits, `_`, `.` and `-`")
            if name in RESERVED:
                raise invalid("domains", f"{name!r} is the name of another service")
            if self.domains.count(name) > 1:
                raise invalid("domains", f"{name!r} is there twice")
        for name, count in self._replicas.items():
            if name not in (*self.domains, AGGREGATOR, GATEWAY):
                raise invalid("replicas", f"{name!r} is not a domain, `aggregator` or `gateway`")
            if not 1 <= count <= _MOST_REPLICAS:
                raise invalid("replicas", f"{name} needs from 1 to {_MOST_REPLICAS}")
        for name in self._scales:
            if name not in self.domains:
                raise invalid("scale", f"{name!r} is not one of the domains")
        if self._port and self._port == self._http_port:
            raise invalid("http-port", "it must differ from the gRPC port")

    def _lay_out(self, address: str, http_address: str) -> None:
        if not self._env.get("CDGRS_REDIS_URL"):
            folder, log = self.data_dir / REDIS, self._log(REDIS)
            redis, self.redis_url = redis_child(folder, log, self._ports.reserve(), self._env)
            self.processes[REDIS] = [redis]
        for name in self.domains:
            self._add(name, "cdgrs_domain", DOMAIN=name, SCALE=self._scales.get(name, ""))
        domains = json.dumps({name: self._target(name) for name in self.domains})
        self._add(AGGREGATOR, "cdgrs_aggregator", DOMAINS=domains)
        self._add(GATEWAY, "cdgrs_gateway", DOMAINS=domains, AGGREGATOR=self._target(AGGREGATOR))
        for place, gateway in enumerate(self.processes[GATEWAY]):
            if place == 0:
                gateway.address = address
            gateway.http_address = self._ports.reserve() if place else http_address
            gateway.env = {
                **gateway.env,
                "CDGRS_LISTEN": gateway.address.replace(LOOPBACK, self._host),
                "CDGRS_HTTP_LISTEN": gateway.http_address.replace(LOOPBACK, self._host),
            }
        targets = [
            {"targets": [child.metrics_address for child in children], "labels": {"service": name}}
            for name, children in self.processes.items()
            if name != REDIS
        ]
        (self.data_dir / "metrics-targets.json").write_text(json.dumps(targets, indent=2))

    def _add(self, name: str, module: str, **settings: str) -> None:
        self.processes[name] = []
        for number in range(1, self._replicas.get(name, 1) + 1):
            address, metrics = self._ports.reserve(), self._ports.reserve()
            own = settings | {"LISTEN": address, "METRICS_LISTEN": metrics, "REDIS_URL": self.redis_url}
            env = self._env | {f"CDGRS_{setting}": value for setting, value in own.items()}
            log = self._log(f"{name}.{number}")
            self.processes[name].append(Child(name, _python(module), env, log, address, metrics))

    def _start(self, supervisor: Supervisor) -> None:
        redis = supervisor.add(self.processes.get(REDIS, []))
        domains = supervisor.add(child for name in self.domains for child in self.processes[name])
        callers = supervisor.add(self.processes[AGGREGATOR]) + supervisor.add(self.processes[GATEWAY])
        for child in redis + callers:
            child.start(wait=False)
        if len(domains) > 1:
            self._compile_kernels(domains[0])
        for child in domains:
            child.start(wait=False)
        supervisor.wait_until_ready()
        time.sleep(1.5 * RECONNECT_SECONDS)  # A service that called another too early has yet to try again.

    def _compile_kernels(self, beside: Child) -> None:
        """Fill the caches that are out of date, side by side, in the process group of a service."""
        compilers = {}
        for package in PACKAGES:
            if not kernels_are_compiled(package):
                command = _python(f"{package}/precompile".replace("/", "."))
                compiler = compilers[package] = Child(
                    "precompile", command, self._env, self._log("precompile")
                )
                compiler.process_group = beside.process_group
                compiler.start(wait=False)
        for package, compiler in compilers.items():
            while compiler.status is None:
                time.sleep(0.05)
            if compiler.status == 0:
                note_kernels_compiled(package)

    def _target(self, name: str) -> str:
        return "ipv4:" + ",".join(child.address for child in self.processes[name])

    def _log(self, name: str) -> Path:
        return self.data_dir / "logs" / f"{name}.log"


def _python(module: str) -> list[str]:
    return [sys.executable, "-P", "-m", module]
