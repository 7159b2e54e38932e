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
    file: Annotated[
        Path | None, typer.Argument(exists=True, dir_okay=False, help="What `cdgrs backup` wrote.")
    ] = None,
    abandon: Annotated[
        bool, typer.Option("--abandon", help="Give up an unfinished restore, and remove what it loaded.")
    ] = False,
) -> None:
    """Fill an empty cluster, which has the same domains, from a backup. If interrupted, run it again."""
    from cdgrs.client import Client
    from cdgrs.errors import invalid
    from cdgrs_cli.cluster.archive import read_archive

    if abandon == (file is not None):
        raise invalid("restore", "give either a file or --abandon")
    if file is None:
        with Client() as client:
            client.abandon_restore()
        return note("The restore is given up, and what it loaded is removed.")
    for _ in read_archive(file):  # Nothing is sent unless the whole file is sound.
        pass
    with Client() as client:
        client.restore(read_archive(file))
    return note(f"Restored {file}.")
