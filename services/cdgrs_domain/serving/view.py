"""The models over a domain as it is now, with one refresh's fit or without any."""

from cdgrs_domain.data.dataset import Dataset
from cdgrs_domain.models.base import Model
from cdgrs_domain.models.fitted import LoadedFit
from cdgrs_domain.models.next_outing import NextOuting, OutingFit
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.models.table import MODELS


class DomainModels:
    """Each model is built when first needed. A view is good only while the catalogue keeps its size."""

    def __init__(self, dataset: Dataset, loaded: LoadedFit | None) -> None:
        self.loaded = loaded
        self.edits = dataset.ratings.edits
        data = dataset.ratings, dataset.scale, dataset.catalogue.traits(), dataset.vacant()
        self.state = loaded.state(*data) if loaded else DomainState.unfitted(*data)
        outings = loaded.fitted.outings if loaded else OutingFit()
        self.next_outing = NextOuting(outings, self.state.item_map.to_fit, self.state.vacant)
        self._models: dict[str, Model] = {}

    def model(self, name: str) -> Model:
        if name not in self._models:
            self._models[name] = MODELS[name](self.state, self.loaded.fitted if self.loaded else None)
        return self._models[name]
