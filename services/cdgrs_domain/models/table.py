"""The models, by the name that a request gives."""

from collections.abc import Callable

from cdgrs_domain.models.base import Model
from cdgrs_domain.models.blend.model import Blend
from cdgrs_domain.models.ctr.model import Ctr
from cdgrs_domain.models.fitted import DomainFit
from cdgrs_domain.models.paper.model import Paper
from cdgrs_domain.models.popular.model import Popular
from cdgrs_domain.models.state import DomainState

MODELS: dict[str, Callable[[DomainState, DomainFit | None], Model]] = {
    "blend": lambda state, fitted: Blend(state, fitted.blend if fitted else None),
    "paper": lambda state, _: Paper(state),
    "ctr": lambda state, _: Ctr(state),
    "popular": lambda state, _: Popular(state),
}
