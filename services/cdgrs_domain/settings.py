"""The settings of a domain, and of its trainer."""

from pydantic import Field, ValidationInfo, field_validator

from cdgrs.names import RESERVED
from cdgrs.runtime.settings import DomainName, ServiceSettings
from cdgrs_domain.data.scale import Scale


class DomainSettings(ServiceSettings):
    domain: DomainName
    join_as: str | None = None
    scale: str | None = None
    cache_mb: int = Field(128, ge=0)

    @property
    def store_name(self) -> str:
        return f"domain:{self.domain}"

    @field_validator("join_as")
    @classmethod
    def _is_not_named_like_a_service(cls, target: str | None, info: ValidationInfo) -> str | None:
        if target and info.data.get("domain") in RESERVED:
            raise ValueError(f"{info.data['domain']} is the name of another service")
        return target

    @field_validator("scale")
    @classmethod
    def _is_a_scale(cls, text: str | None) -> str | None:
        return text and str(Scale.parse(text))
