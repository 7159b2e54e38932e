"""The models over a domain as it is now, with one refresh's fit or without any."""

from cdgrs_domain.data.ratings import Ratings
from cdgrs_domain.data.scale import Scale
from cdgrs_domain.models.base import Model
from cdgrs_domain.models.baseline import Baseline
from cdgrs_domain.models.embedding import Embedding
from cdgrs_domain.models.fitted import Placed
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.models.table import MODELS


class View:
    """Each model is built when first needed. A view is good only while the catalogue keeps its size."""

    def __init__(self, ratings: Ratings, scale: Scale, placed: Placed | None) -> None:
        self.placed = placed
        self.edits = ratings.edits
        self.state = placed.state(ratings, scale) if placed else DomainState.unfitted(ratings, scale)
        self._models: dict[str, Model] = {}

    def model(self, name: str) -> Model:
        if name not in self._models:
            self._models[name] = MODELS[name](self.state, self.placed.fitted if self.placed else None)
        return self._models[name]

    @property
    def baseline(self) -> Baseline:
        return self.state.baseline

    @property
    def embedded(self) -> Embedding | None:
        return self.state.embedding
