"""Collaborative topic regression (Wang and Blei, KDD 2011): arrays and strings in, arrays out."""

from cdgrs_domain.models.topics.ctr import fit_ctr
from cdgrs_domain.models.topics.lda import Lda, fit_lda
from cdgrs_domain.models.topics.model import CtrSettings, TopicModel
from cdgrs_domain.models.topics.selection import choose_settings
from cdgrs_domain.models.topics.space import TopicSpace
from cdgrs_domain.models.topics.words import Corpus

__all__ = [
    "Corpus",
    "CtrSettings",
    "Lda",
    "TopicModel",
    "TopicSpace",
    "choose_settings",
    "fit_ctr",
    "fit_lda",
]
