"""Clearing removed data out of the files and the command logs of a Redis and its replicas."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from grpc import StatusCode
from redis.exceptions import ResponseError

from cdgrs.errors import CdgrsError, not_ready, unavailable
from cdgrs.storage.failures import RedisRefusalError
from cdgrs.storage.redis_replicas import ReplicaAddress, connect_like, replicas_of, wait_until_level
from cdgrs.storage.store import Store

_REWRITE_SECONDS = 600
_ANSWER_SECONDS = 10
_POLL_SECONDS = 0.02
_BUSY = ("aof_rewrite_in_progress", "aof_rewrite_scheduled", "rdb_bgsave_in_progress")
_REWRITE_STATUS = {"BGREWRITEAOF": "aof_last_bgrewrite_status", "BGSAVE": "rdb_last_bgsave_status"}
_VALKEY_LOGS = ("COMMANDLOG RESET LARGE-REQUEST", "COMMANDLOG RESET LARGE-REPLY")


class Obstacle(NamedTuple):
    """Why something is left undone. One that needs no action is an outage."""

    reason: str
    needs_action: bool

    @classmethod
    def of(cls, error: CdgrsError, preface: str = "") -> "Obstacle":
        is_refusal = isinstance(error, RedisRefusalError) or error.code == StatusCode.FAILED_PRECONDITION
        return cls(preface + error.message, is_refusal)


class Compactor:
    """It remembers the steps of its latest compaction, so that trying again rewrites no file twice."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = asyncio.Lock()
        self._compaction_id = ""
        self._done: set[tuple[str, str]] = set()  # a server's run id, and a command
        self._obstacles: list[Obstacle] = []

    async def compact(self, compaction_id: str) -> Obstacle | None:
        """Do all that can be done. Return what is in the way of the rest, a lasting obstacle first."""
        async with self._lock, AsyncExitStack() as clients:
            if compaction_id != self._compaction_id:
                self._compaction_id, self._done = compaction_id, set()
            self._obstacles = []
            master = self._store.redis
            async with self._store.reaching():
                position = await master.info("replication")
            waiting = await self._clear(master, "Redis")
            seen: set[ReplicaAddress] = set()
            while waiting - seen:
                seen.add(address := min(waiting - seen))
                replica = await clients.enter_async_context(connect_like(master, address))
                async with self._noting_obstacle(name := f"the Redis replica {address}"):
                    async with self._store.reaching():
                        await wait_until_level(replica, position)
                    waiting |= await self._clear(replica, name)
            return max(self._obstacles, key=lambda obstacle: obstacle.needs_action, default=None)

    async def _clear(self, server: Any, name: str) -> set[ReplicaAddress]:
        """Clear one server, and return its replicas."""
        replicas = set()
        async with self._noting_obstacle(name):
            async with self._store.reaching():
                replicas = await replicas_of(server)
            info = await _when_idle(server)
            folder = await _visible_folder(server)
            drafts = _drafts(folder)
            refused = []
            for command in await _commands_for(server, info, folder):
                if (info["run_id"], command) not in self._done:
                    try:
                        async with self._store.reaching(_REWRITE_SECONDS):
                            await _run(server, command, info["run_id"])
                        self._done.add((info["run_id"], command))
                    except RedisRefusalError:
                        refused.append(command.split()[0])
            if refused:
                raise not_ready(
                    f"it refuses {', '.join(dict.fromkeys(refused))}. Allow that or, if its provider "
                    "answers for its files, set CDGRS_ACCEPT_UNERASED_FILES=true"
                )
            await _when_idle(server)
            if left := sorted(drafts & _drafts(folder)):
                raise not_ready(f"a crash left {', '.join(left)} in {folder}. Delete that")
        return replicas

    @asynccontextmanager
    async def _noting_obstacle(self, name: str) -> AsyncIterator[None]:
        try:
            async with self._store.reaching(None):
                yield
        except CdgrsError as error:
            preface = f"the files or logs of {name} may still hold the user: "
            self._obstacles.append(Obstacle.of(error, preface))


async def _commands_for(server: Any, info: dict[str, Any], folder: Path | None) -> list[str]:
    """A snapshot may be there though saving is off: replication writes one, and nothing deletes it.

    The folder is not believed of a server that replicates: it may be a namesake of one on another machine.
    """
    if folder and not info["repl_backlog_active"]:
        has_snapshot = (folder / await _config(server, "dbfilename")).exists()
    else:
        has_snapshot = info["aof_enabled"] or info["rdb_saves"] or info["master_repl_offset"]
    commands = ["BGREWRITEAOF"] if info["aof_enabled"] else []
    commands += ["BGSAVE"] if has_snapshot or await _config(server, "save") else []
    commands += _VALKEY_LOGS if "valkey_version" in info else ()
    return [*commands, "SLOWLOG RESET"]


async def _run(server: Any, command: str, run_id: str) -> None:
    """Send a command and, for a rewrite, wait until it has ended well."""
    while not await _is_taken(server, command):
        await _when_idle(server)
    if status := _REWRITE_STATUS.get(command):
        info = await _when_idle(server)
        if info["run_id"] != run_id:
            raise unavailable(f"it restarted during {command}")
        if info[status] != "ok":
            raise not_ready(f"it could not finish {command}. See its log")


async def _is_taken(server: Any, command: str) -> bool:
    """Send a command. Redis does not take BGSAVE during another kind of rewrite."""
    try:
        await server.execute_command(*command.split())
    except ResponseError as error:
        if "Another child process is active" in str(error):
            return False
        # A rewrite that began since Redis was last seen idle does as well.
        is_running = "already in progress" in str(error)
        is_before_valkey_8_1 = command in _VALKEY_LOGS and "unknown command" in str(error)
        if not (is_running or is_before_valkey_8_1):
            raise
    return True


async def _when_idle(server: Any) -> dict[str, Any]:
    async with asyncio.timeout(_REWRITE_SECONDS):
        while True:
            async with asyncio.timeout(_ANSWER_SECONDS):
                info = await server.info()
            if not (info["loading"] or any(info[flag] for flag in _BUSY)):
                return info
            await asyncio.sleep(_POLL_SECONDS)


async def _visible_folder(server: Any) -> Path | None:
    """Return the folder of a server's files, if this process can see it. No command lists them."""
    folder, append_only = await _config(server, "dir"), await _config(server, "appenddirname")
    with suppress(OSError):
        if folder and append_only in (entry.name for entry in Path(folder).iterdir()):
            return Path(folder)
    return None


def _drafts(folder: Path | None) -> set[str]:
    """Return the files that Redis is writing, or was when it died."""
    patterns = ("temp-*.aof", "temp-*.rdb")
    return {file.name for pattern in patterns for file in folder.glob(pattern)} if folder else set()


async def _config(server: Any, name: str) -> str:
    with suppress(ResponseError):
        return (await server.config_get(name)).get(name, "")
    return ""
