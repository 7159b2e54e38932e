"""What a user can say about an import of places."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cdgrs_cli.options import option

MappingFile = Annotated[
    Path | None,
    option("--mapping", metavar="FILE", help="Sort places by these rules, not by the default ones."),
]


@dataclass(frozen=True)
class PlaceOptions:
    """The options that only places take."""

    mapping: MappingFile = None
    hide_gone: Annotated[
        bool, option("--hide-gone", help="Hide places from earlier extracts that this one lacks.")
    ] = False
    source: Annotated[
        str | None,
        option(metavar="NAME", help="Names a series of extracts, to keep neighbouring ones apart."),
    ] = None
