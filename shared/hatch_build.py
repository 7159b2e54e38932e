"""Puts the contract beside its stubs in the client's wheel and source archive."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ContractHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """In a source archive there is nothing above, and the files are in place already."""
        for proto in Path(self.root).parent.glob("protos/cdgrs/v1/*.proto"):
            build_data["force_include"][str(proto)] = f"cdgrs/v1/{proto.name}"
