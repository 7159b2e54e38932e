"""The aggregator's settings."""

from pydantic import Field, ValidationInfo, field_validator

from cdgrs.runtime.settings import ClusterSettings, DomainName


class AggregatorSettings(ClusterSettings):
    auto_refresh: bool = True
    refresh_after_seconds: float = Field(3600, gt=0)
    trainers: dict[DomainName, str] = Field(default_factory=dict)
    trainer_step_seconds: float = Field(3600, gt=0)

    @field_validator("trainers")
    @classmethod
    def _train_known_domains(cls, trainers: dict[str, str], info: ValidationInfo) -> dict[str, str]:
        if unknown := sorted(trainers.keys() - info.data.get("domains", trainers).keys()):
            raise ValueError(f"{unknown[0]} is not in CDGRS_DOMAINS")
        return trainers
