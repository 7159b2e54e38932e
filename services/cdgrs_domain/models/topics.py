"""The topic model under its former name, for `state` and `precompile`."""

from cdgrs_domain.models.ctr import Corpus, TopicSpace, fit_ctr, fit_lda
from cdgrs_domain.models.ctr import Tuning as CtrSettings

__all__ = ["Corpus", "CtrSettings", "TopicSpace", "fit_ctr", "fit_lda"]
