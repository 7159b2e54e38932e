"""`cdgrs up`: a local cluster in the foreground."""

import os
from pathlib import Path
from typing import Annotated

import typer


def up(
    data_dir: Annotated[Path, typer.Option(help="Where data and logs are kept.")] = Path("cdgrs-data"),
    domains: Annotated[
        str, typer.Option(help="Their names, joined by commas.")
    ] = "restaurants,hotels,attractions,shopping",
    port: Annotated[int, typer.Option(min=0, max=65535, help="For gRPC; 0 is any free port.")] = 50051,
    http_port: Annotated[int, typer.Option(min=0, max=65535, help="For JSON and the web page.")] = 8080,
    replicas: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=N", help="Processes of a domain, `aggregator` or `gateway`."),
    ] = None,
    scale: Annotated[
        list[str] | None,
        typer.Option(
            metavar="DOMAIN=LOW:HIGH", help="A rating scale. It is stored with the data; at first 1:5."
        ),
    ] = None,
    public: Annotated[
        bool, typer.Option("--public", help="Let other machines reach the gateway. It then needs an API key.")
    ] = False,
) -> None:
    """Run a cluster on this machine until Ctrl-C. CDGRS_ variables are passed on to its services."""
    from cdgrs.errors import invalid
    from cdgrs_cli.cluster import LocalCluster, until_signalled

    counts = _pairs("replicas", replicas, "hotels=2")
    for name, count in counts.items():
        if not count.isdecimal():
            raise invalid("replicas", f"{count!r} for {name} is not a whole number")
    cluster = LocalCluster(
        data_dir,
        _parts(domains),
        port=port,
        http_port=http_port,
        host="0.0.0.0" if public else "127.0.0.1",
        replicas={name: int(count) for name, count in counts.items()},
        scales=_pairs("scale", scale, "hotels=0:10"),
        env={name: value for name, value in os.environ.items() if name.startswith("CDGRS_") and value},
    )
    with until_signalled(), cluster:
        scheme = "https" if os.environ.get("CDGRS_TLS_CERTIFICATE") else "http"
        print(f"ready  CDGRS_ADDRESS={cluster.address}  {scheme}://{cluster.http_address}/", flush=True)
        cluster.wait()


def _parts(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _pairs(option: str, given: list[str] | None, example: str) -> dict[str, str]:
    """Read `name=value` pairs, from a repeated option or joined by commas."""
    from cdgrs.errors import invalid

    pairs = {}
    for part in _parts(",".join(given or [])):
        name, _, value = (piece.strip() for piece in part.partition("="))
        if not value:
            raise invalid(option, f"{part!r} is not of the form {example}")
        pairs[name] = value
    return pairs
