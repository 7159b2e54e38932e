"""Settings that services share. Each is read from an environment variable, `CDGRS_` and its name."""

import os
import sys
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, SecretStr, StringConstraints, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from cdgrs.names import DOMAIN_NAME, is_loopback

DomainName = Annotated[str, StringConstraints(pattern=DOMAIN_NAME)]


class ServiceSettings(BaseSettings):
    """What any service needs. A setting may also be a file in the folder `CDGRS_SECRETS_DIR`."""

    model_config = SettingsConfigDict(env_prefix="CDGRS_", env_ignore_empty=True, hide_input_in_errors=True)

    listen: str = "127.0.0.1:50051"
    metrics_listen: str | None = None
    internal_key: SecretStr | None = None
    tls_certificate: Path | None = None
    tls_key: Path | None = None
    tls_authority: Path | None = None
    tls_server_name: str | None = None

    redis_url: SecretStr = SecretStr("redis://127.0.0.1:6379")
    redis_password: SecretStr | None = None
    redis_sentinels: list[str] = Field(default_factory=list)
    redis_prefix: Annotated[str, StringConstraints(pattern=r"^[\w.-]+$")] = "cdgrs"
    accept_unsafe_redis: bool = False

    max_in_flight: int = Field(64, ge=1)
    drain_seconds: float = Field(10, ge=0)
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"
    otlp_endpoint: str | None = None

    @model_validator(mode="after")
    def _is_locked(self) -> Self:
        if not is_loopback(self.listen) and self.internal_key is None:
            raise ValueError("listening beyond loopback needs CDGRS_INTERNAL_KEY")
        if (self.tls_certificate is None) != (self.tls_key is None):
            raise ValueError("set both CDGRS_TLS_CERTIFICATE and CDGRS_TLS_KEY, or neither")
        return self

    @classmethod
    def load(cls) -> Self:
        """Read the settings, or exit with one line that names the wrong one."""
        try:
            return cls(_secrets_dir=os.environ.get("CDGRS_SECRETS_DIR"))  # type: ignore[call-arg]
        except ValidationError as error:
            first = error.errors()[0]
            name = f"CDGRS_{str(first['loc'][0]).upper()}: " if first["loc"] else ""
            problem = name + first["msg"].removeprefix("Value error, ")
        except SettingsError as error:
            problem = f"{error}: it must be JSON"
        print(problem, file=sys.stderr)
        sys.exit(os.EX_CONFIG)


class ClusterSettings(ServiceSettings):
    """For a service that calls the domains: `domains` maps each name to a gRPC target."""

    domains: dict[DomainName, str] = Field(min_length=1)
    open_roster: bool = False
