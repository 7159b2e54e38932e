"""The signal on the contributors' page works with the one file and the one line that the page shows."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]

# The table is read as the models are imported, so the line has to be added in a process of its own.
ADD_AND_USE = """
from cdgrs_domain.models.blend.signals import table

table.READERS["dispute"] = Dispute
table.SIGNALS += Dispute.signals

import random

from tests.domain.domains import domain_of, member, random_ratings, refresh

domain = refresh(domain_of(random_ratings(random.Random(0), 400, 60, 12)))
blend = domain.view().loaded.fitted.blend
assert isinstance(blend.parts["dispute"], DisputeFit)
assert any(blend.weights["disputed"])
before = domain.scored(member("u1"), "blend", True).scoring.scores.values()
blend.weights["disputed"] = [50.0] * 3
domain.set_fits({2: domain.view().loaded.fitted}, 2)
after = domain.scored(member("u1"), "blend", True).scoring.scores.values()
assert domain.catalogue.ids.ranks[(after / before).argmax()] == blend.parts["dispute"].spreads.argmax()
"""


def test_the_documented_signal_is_fitted_stored_calibrated_and_scored():
    (signal,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/contributing.md").read_text(), re.S)
    subprocess.run([sys.executable, "-c", signal + ADD_AND_USE], cwd=ROOT, check=True)
