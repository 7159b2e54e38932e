"""The settings of a domain, and of its trainer."""

from pydantic import Field, field_validator

from cdgrs.runtime.settings import DomainName, ServiceSettings
from cdgrs_domain.data.scale import Scale


class DomainSettings(ServiceSettings):
    domain: DomainName
    scale: str | None = None
    cache_mb: int = Field(128, ge=0)

    @property
    def store_name(self) -> str:
        return f"domain:{self.domain}"

    @field_validator("scale")
    @classmethod
    def _is_a_scale(cls, text: str | None) -> str | None:
        return text and str(Scale.parse(text))
