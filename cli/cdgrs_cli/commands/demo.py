"""`cdgrs demo`: a generated or real city in a throw-away cluster."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cdgrs_cli.options import option
from cdgrs_cli.places.options import MappingFile
from cdgrs_cli.terminal import note

if TYPE_CHECKING:
    from cdgrs.client import Client

_City = tuple[Sequence[str], Callable[["Client"], str]]
"""Its domains, and what loads it, prints a first list and a plan, and returns a domain to ask about next."""

_USUAL_PORT, _USUAL_HTTP_PORT = 50051, 8080
_PAGE_SETTINGS = ("CDGRS_TILE_URL", "CDGRS_TILE_ATTRIBUTION", "CDGRS_DATA_ATTRIBUTION")


def demo(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help=f"For gRPC. {_USUAL_PORT} if it is free, else any.")
    ] = None,
    http_port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help=f"For JSON and the page. {_USUAL_HTTP_PORT} if free, else any."),
    ] = None,
    places: Annotated[
        Path | None, option("--places", metavar="FILE", help="A real city, as `import places` reads it.")
    ] = None,
    mapping: MappingFile = None,
    ratings: Annotated[int, typer.Option(min=1_000, help="The size of the generated city.")] = 100_000,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same city.")] = 0,
    exit_after: Annotated[bool, typer.Option("--exit", help="Stop after printing those.")] = False,
) -> None:
    """Try CDGRS on a generated or a real city: print a group's list and a day out, and serve until Ctrl-C."""
    import tempfile

    from cdgrs.client import Client
    from cdgrs_cli.cluster import LocalCluster, until_signalled

    if mapping and not places:
        raise typer.BadParameter("it is for the file of --places", param_hint="--mapping")
    city = _real_city(places, mapping) if places else _generated_city(ratings, seed)
    with (
        until_signalled(),
        city as (domains, show),
        tempfile.TemporaryDirectory(prefix="cdgrs-demo-") as folder,
    ):
        note("Starting a cluster. The first run also compiles its kernels, which takes longer.")
        ports = _port(port, _USUAL_PORT), _port(http_port, _USUAL_HTTP_PORT)
        env = {name: os.environ[name] for name in _PAGE_SETTINGS if name in os.environ}
        with (
            LocalCluster(folder, domains, port=ports[0], http_port=ports[1], env=env) as cluster,
            Client(cluster.address, key="", tls_authority="") as client,
        ):
            next_domain = show(client)
            if not exit_after:
                print(
                    f"\nready  CDGRS_ADDRESS={cluster.address}  http://{cluster.http_address}/\n\n"
                    "Open that page, or ask from another terminal:\n"
                    f"  CDGRS_ADDRESS={cluster.address} cdgrs recommend {next_domain} asha ben\n"
                    "Ctrl-C stops the cluster and deletes its data.",
                    flush=True,
                )
                cluster.wait()


@contextmanager
def _generated_city(ratings: int, seed: int) -> Iterator[_City]:
    from concurrent.futures import ThreadPoolExecutor

    from cdgrs_cli.answers import print_answer
    from cdgrs_cli.city import CENTRE, DINNER, DOMAINS, FRIENDS, GROUP_ID, generate_city, load_city
    from cdgrs_cli.plans.example import print_example_day

    city = ThreadPoolExecutor(1).submit(generate_city, ratings, seed)

    def show(client: "Client") -> str:
        note(f"Loading a generated city with {ratings:,} ratings. No place or person is real.")
        load_city(client, city.result())
        note("Learning from them.")
        client.refresh()
        print(
            "\nDinner for asha, ben, chen and dara, within 2 km of the centre, open on Friday at 23:30.\n"
            "Their profiles add that asha is vegetarian and that chen pays at most 900.\n"
            "dara has rated only hotels.\n"
        )
        print_answer(client.recommend("restaurants", **(DINNER | {"group_id": GROUP_ID, "page_size": 5})))
        print_example_day(client, FRIENDS, DOMAINS, CENTRE)
        return "hotels"

    yield DOMAINS, show


@contextmanager
def _real_city(path: Path, mapping_path: Path | None) -> Iterator[_City]:
    """The file is read first, so that a bad one is refused before a cluster starts."""
    from cdgrs.errors import invalid
    from cdgrs_cli.places.first_list import NEWCOMERS, print_first_list
    from cdgrs_cli.places.importing import store_extract
    from cdgrs_cli.places.mapping import read_mapping
    from cdgrs_cli.places.options import PlaceOptions
    from cdgrs_cli.places.reading import read_extract
    from cdgrs_cli.plans.example import print_example_day

    mapping = read_mapping(mapping_path)
    with read_extract(path, mapping) as extract:
        if not (filled := [domain for domain in mapping.domains if domain in extract.domains]):
            raise invalid(extract.name, "the mapping takes no place in it")

        def show(client: "Client") -> str:
            store_extract(client, extract, list(mapping.domains), PlaceOptions())
            client.refresh()
            near = print_first_list(client, filled[0], mapping)
            print_example_day(client, NEWCOMERS, filled, near)
            return filled[min(1, len(filled) - 1)]

        yield list(mapping.domains), show


def _port(chosen: int | None, usual: int) -> int:
    """Return the chosen port, else the usual one if it is free, else 0 for any."""
    from cdgrs.errors import CdgrsError
    from cdgrs_cli.cluster.ports import Ports

    if chosen is not None:
        return chosen
    with closing(Ports()) as ports:
        try:
            ports.reserve(usual)
        except CdgrsError:
            return 0
    return usual
