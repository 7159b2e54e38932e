import re
from pathlib import Path

from cdgrs_aggregator.settings import AggregatorSettings
from cdgrs_domain.settings import DomainSettings
from cdgrs_gateway.settings import GatewaySettings


def test_the_manual_has_a_row_for_each_setting_and_no_other():
    lines = (Path(__file__).parents[2] / "docs/configuration.md").read_text().splitlines()
    first_cells = "".join(line.split("|")[1] for line in lines if line.startswith("|"))
    fields = {
        name for each in (AggregatorSettings, DomainSettings, GatewaySettings) for name in each.model_fields
    }
    assert sorted(re.findall(r"CDGRS_(\w+)", first_cells)) == sorted(
        name.upper() for name in fields | {"secrets_dir"}
    )
