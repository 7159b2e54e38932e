"""The gateway's own settings."""

import re
from typing import Self

from pydantic import Field, SecretStr, field_validator, model_validator

from cdgrs.names import RESERVED, is_loopback
from cdgrs.runtime.settings import ClusterSettings

# The origin goes into the page's content security policy, where other characters have a meaning.
_TILE_ORIGIN = re.compile(r"https?://[A-Za-z0-9.-]+(:\d+)?(?=/)")


class GatewaySettings(ClusterSettings):
    """Each `*_keys` is a comma-separated list. Without `http_listen` there is no HTTP port."""

    aggregator: str
    http_listen: str | None = None
    read_keys: SecretStr = SecretStr("")
    write_keys: SecretStr = SecretStr("")
    admin_keys: SecretStr = SecretStr("")
    history_seconds: float = Field(7 * 86_400, gt=0, le=1e9)
    history_answers: int = Field(100_000, ge=1)
    retired_domains: list[str] = Field(default_factory=list)
    accept_unerased_files: bool = False
    tile_url: str = ""
    tile_attribution: str = ""
    data_attribution: str = ""

    @property
    def keys(self) -> list[list[str]]:
        """The keys of the scopes read, write and admin."""
        lists = (self.read_keys, self.write_keys, self.admin_keys)
        return [[key.strip() for key in keys.get_secret_value().split(",") if key.strip()] for keys in lists]

    @property
    def tile_origin(self) -> str:
        """The one other site that the page may load from, if any."""
        return found[0] if (found := _TILE_ORIGIN.match(self.tile_url)) else ""

    @field_validator("tile_url")
    @classmethod
    def _names_each_tile(cls, url: str) -> str:
        if url and not (_TILE_ORIGIN.match(url) and sorted(re.findall(r"{(.*?)}", url)) == ["x", "y", "z"]):
            raise ValueError("must be an address such as https://tiles.example.org/{z}/{x}/{y}.png")
        return url

    @model_validator(mode="after")
    def _credits_its_tiles(self) -> Self:
        if self.tile_url and not self.tile_attribution.strip():
            raise ValueError("CDGRS_TILE_ATTRIBUTION: is required with CDGRS_TILE_URL")
        return self

    @model_validator(mode="after")
    def _needs_a_key_beyond_loopback(self) -> Self:
        for address in filter(None, (self.listen, self.http_listen)):
            if not is_loopback(address) and not any(self.keys):
                raise ValueError(
                    f"listening on {address}, beyond loopback, needs a key in "
                    "CDGRS_READ_KEYS, CDGRS_WRITE_KEYS or CDGRS_ADMIN_KEYS"
                )
        return self

    @model_validator(mode="after")
    def _has_no_domain_named_like_a_service(self) -> Self:
        if taken := self.domains.keys() & set(RESERVED):
            raise ValueError(f"CDGRS_DOMAINS: {min(taken)} is the name of a service")
        return self
