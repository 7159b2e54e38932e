"""Collaborative topic regression (Wang and Blei, KDD 2011): arrays and strings in, arrays out."""

from cdgrs_domain.models.ctr.fit import fit_ctr
from cdgrs_domain.models.ctr.lda import Lda, fit_lda
from cdgrs_domain.models.ctr.space import TopicSpace
from cdgrs_domain.models.ctr.topic_model import TopicModel, Tuning
from cdgrs_domain.models.ctr.tuning import tune
from cdgrs_domain.models.ctr.words import Corpus

__all__ = [
    "Corpus",
    "Lda",
    "TopicModel",
    "TopicSpace",
    "Tuning",
    "fit_ctr",
    "fit_lda",
    "tune",
]
