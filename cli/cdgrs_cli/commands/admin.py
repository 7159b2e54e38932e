"""`cdgrs status`, `cdgrs refresh` and `cdgrs user`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from cdgrs_cli.commands.influence import gain_in_words
from cdgrs_cli.options import Json, User, option
from cdgrs_cli.terminal import note, print_json, printable, progress, report

if TYPE_CHECKING:
    from cdgrs.v1.admin_service_pb2 import ErasureObstacle
    from cdgrs.v1.status_pb2 import DomainStatus, RefreshStatus


def status(as_json: Json = False) -> None:
    """Show the state of every service. Exits with 1 if one is silent, Redis full, or a restore unfinished."""
    from cdgrs.client import Client
    from cdgrs.errors import not_ready, unavailable

    with Client() as client:
        state = client.get_status()
    header = ["domain", "state", "scale", "users", "items", "ratings", "visits", "generation"]
    report(state, as_json, header, map(_domain_row, state.domains))
    if not as_json:
        print(
            f"\nProfiles {state.profiles}, groups {state.groups}, pending erasures {state.pending_erasures}"
        )
        if state.erasure_obstacles:
            print(printable(f"Erasures wait: {_reasons(state.erasure_obstacles)}"))
        if state.HasField("refresh"):
            print(printable(f"Refresh: {_refresh_summary(state.refresh)}"))
        for domain in state.domains:
            if helps := [f"{each.source} {gain_in_words(each.gain)}" for each in domain.source_gains]:
                print(f"Help for {domain.name}: {', '.join(helps)}")
    if state.unreachable:
        raise unavailable(f"no answer from {', '.join(state.unreachable)}")
    if state.redis_full:
        raise not_ready(
            f"Redis is full for {', '.join(state.redis_full)}: raise its maxmemory, or delete data"
        )
    if state.unfinished_restore:
        raise not_ready("a restore is running or was interrupted, so these counts are partial")


def _domain_row(domain: "DomainStatus") -> list[object]:
    if not domain.serving:
        return [domain.name, "down", *[None] * 6]
    state, scale = "stale" if domain.stale else "serving", f"{domain.min_rating:g}:{domain.max_rating:g}"
    return [
        domain.name,
        state,
        scale,
        domain.users,
        domain.items,
        domain.ratings,
        domain.visits,
        f"{domain.unreadable_generation}, unreadable" if domain.unreadable_generation else domain.generation,
    ]


def _refresh_summary(state: "RefreshStatus") -> str:
    ended = state.finish_time.ToDatetime()
    last = f"generation {state.generation}, ended {ended:%Y-%m-%d %H:%M:%S} UTC after {state.seconds:.1f} s"
    parts = [last if state.generation else "none yet"]
    if state.running:
        parts.append("one is running")
    if state.error:
        parts.append(f"last error: {state.error}")
    return "; ".join(parts)


def refresh() -> None:
    """Fit the models to all earlier writes, and wait until every replica serves them.

    Exits with 1 if a domain fails. The others are refreshed all the same.
    """
    from cdgrs.client import Client
    from cdgrs.errors import not_ready

    with Client() as client, progress("Refreshing", None):
        state = client.refresh().refresh
    if state.error:
        raise not_ready(f"{state.error}. The other domains serve generation {state.generation}")
    print(f"Refreshed: {_refresh_summary(state)}")


def export_user(user: User) -> None:
    """Print everything that is stored about one user, as JSON."""
    from cdgrs.client import Client

    with Client() as client:
        print_json(client.export_user(user))


def erase_user(
    user: User, yes: Annotated[bool, option("--yes", "-y", help="Do not ask first.")] = False
) -> None:
    """Remove one user from every service and Redis's files, for good. Exits with 1 if you must act."""
    from cdgrs.client import Client
    from cdgrs.errors import not_ready

    if not yes:
        typer.confirm(f"Erase all data of {user!r}?", abort=True, err=True)
    with Client() as client:
        obstacles = client.erase_user(user).obstacles
    if any(obstacle.needs_action for obstacle in obstacles):
        raise not_ready(f"the erasure is pending: {_reasons(obstacles)}, then run this again")
    note(f"The erasure is pending, and will end by itself: {_reasons(obstacles)}" if obstacles else "Erased.")


def _reasons(obstacles: Iterable["ErasureObstacle"]) -> str:
    lasting_last = sorted(obstacles, key=lambda obstacle: obstacle.needs_action)
    return "; ".join(obstacle.reason for obstacle in lasting_last)
