"""Mutes one reader of `blend` in a domain's processes, its trainer among them.

Python imports this module as it starts, if its folder is on PYTHONPATH. A reader that yields nothing has
signals of 0 for every item, in calibration and in answers alike.
"""

import os

if "CDGRS_DOMAIN" in os.environ:
    try:
        from cdgrs_domain.models.blend.signals.table import READERS

        READERS[os.environ["BENCHMARK_MUTED_READER"]].read = lambda self, member: iter(())
    except Exception as error:  # Python would print it and go on, and the whole model would be measured.
        raise SystemExit(f"no reader was muted: {error!r}") from error
