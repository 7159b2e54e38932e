"""The gateway's own settings."""

from typing import Self

from pydantic import Field, SecretStr, model_validator

from cdgrs.names import RESERVED, is_loopback
from cdgrs.runtime.settings import ClusterSettings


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

    @property
    def keys(self) -> list[list[str]]:
        """The keys of the scopes read, write and admin."""
        lists = (self.read_keys, self.write_keys, self.admin_keys)
        return [[key.strip() for key in keys.get_secret_value().split(",") if key.strip()] for keys in lists]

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
