"""The aggregator's settings."""

from pydantic import Field

from cdgrs.runtime.settings import ClusterSettings


class AggregatorSettings(ClusterSettings):
    auto_refresh: bool = True
    refresh_after_seconds: float = Field(3600, gt=0)
