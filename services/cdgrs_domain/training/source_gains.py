"""How much each other domain helps this one, measured on users whose ratings here were all hidden."""

from collections.abc import Sequence

import numpy as np

from cdgrs.user_context import UserContext
from cdgrs_domain.models.blend.stored import SourceGain
from cdgrs_domain.training.likelihood import Likelihood
from cdgrs_domain.training.trials import Trial

_LEAST_USERS = 20
_STANDARD_ERRORS = 3  # The weights were fitted on the same likes, which flatters a source a little.


def source_gains(cold: Sequence[Trial], weights: np.ndarray, sources: Sequence[str]) -> dict[str, SourceGain]:
    """Compare hidden likes' likelihood with one source alone and with none, for users whom it knows."""
    strangers = [trial.knowing(trial.person._replace(context=UserContext.none(1))) for trial in cold]
    gains = {}
    for source in sources:
        known = [n for n, trial in enumerate(cold) if source in trial.person.context.sources.names]
        if len(known) >= _LEAST_USERS:
            with_it = Likelihood.of([_knowing_only(cold[n], source) for n in known])
            without = Likelihood.of([strangers[n] for n in known])
            gains[source] = _gain(
                with_it.by_user(weights) - without.by_user(weights), with_it.targets.sum(axis=1)
            )
    return gains


def _knowing_only(trial: Trial, source: str) -> Trial:
    sources = trial.person.context.sources
    alone = sources._replace(names=[source], features=sources.features[[sources.names.index(source)]])
    return trial.knowing(trial.person._replace(context=UserContext.none(1)._replace(sources=alone)))


def _gain(differences: np.ndarray, masses: np.ndarray) -> SourceGain:
    # The mean difference for a like is a ratio of sums over users, with the error √Σ (d − mean · m)² / Σ m.
    mean = differences.sum() / masses.sum()
    error = np.linalg.norm(differences - mean * masses) / masses.sum()
    return SourceGain(float(np.expm1(mean)) if mean > _STANDARD_ERRORS * error else 0.0, len(masses))
