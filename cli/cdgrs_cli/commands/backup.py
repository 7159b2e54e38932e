"""`cdgrs backup` and `cdgrs restore`."""

from pathlib import Path
from typing import Annotated

import typer

from cdgrs_cli.terminal import note


def backup(file: Annotated[Path, typer.Argument(help="The file to write.")]) -> None:
    """Write all that the cluster stores to one compressed file."""
    from cdgrs.client import Client
    from cdgrs_cli.cluster.archive import write_archive

    with Client() as client:
        write_archive(file, (reply.part for reply in client.backup()))
    note(f"Wrote {file} ({file.stat().st_size:,} bytes).")


def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="What `cdgrs backup` wrote.")],
) -> None:
    """Fill an empty cluster, which has the same domains, from a backup."""
    from cdgrs.client import Client
    from cdgrs_cli.cluster.archive import read_archive

    for _ in read_archive(file):  # Nothing is sent unless the whole file is sound.
        pass
    with Client() as client:
        client.restore(read_archive(file))
    note(f"Restored {file}.")
