"""`cdgrs demo`: a generated city in a throw-away cluster."""

from typing import Annotated

import typer

from cdgrs_cli.terminal import note

_USUAL_PORT, _USUAL_HTTP_PORT = 50051, 8080


def demo(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help=f"For gRPC. {_USUAL_PORT} if it is free, else any.")
    ] = None,
    http_port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help=f"For JSON and the page. {_USUAL_HTTP_PORT} if free, else any."),
    ] = None,
    ratings: Annotated[int, typer.Option(min=1_000, help="The size of the city.")] = 100_000,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same city.")] = 0,
    exit_after: Annotated[bool, typer.Option("--exit", help="Stop after the first answer.")] = False,
) -> None:
    """Try CDGRS on a generated city: print a group's recommendations, and serve until Ctrl-C."""
    import tempfile
    from concurrent.futures import ThreadPoolExecutor

    from cdgrs.client import Client
    from cdgrs_cli.answers import print_answer
    from cdgrs_cli.city import DINNER, DOMAINS, GROUP_ID, generate_city, load_city
    from cdgrs_cli.cluster import LocalCluster, until_signalled

    with until_signalled(), tempfile.TemporaryDirectory(prefix="cdgrs-demo-") as folder:
        note("Starting a cluster. The first run also compiles its kernels, which takes longer.")
        city = ThreadPoolExecutor(1).submit(generate_city, ratings, seed)
        ports = _port(port, _USUAL_PORT), _port(http_port, _USUAL_HTTP_PORT)
        with (
            LocalCluster(folder, DOMAINS, port=ports[0], http_port=ports[1]) as cluster,
            Client(cluster.address, key="", tls_authority="") as client,
        ):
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
            if not exit_after:
                print(
                    f"\nready  CDGRS_ADDRESS={cluster.address}  http://{cluster.http_address}/\n\n"
                    "Open that page, or ask from another terminal:\n"
                    f"  CDGRS_ADDRESS={cluster.address} cdgrs recommend hotels asha ben\n"
                    "Ctrl-C stops the cluster and deletes its data.",
                    flush=True,
                )
                cluster.wait()


def _port(chosen: int | None, usual: int) -> int:
    """Return the chosen port, else the usual one if it is free, else 0 for any."""
    from contextlib import closing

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
