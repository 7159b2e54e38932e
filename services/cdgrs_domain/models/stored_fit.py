"""The stored form of a fit, which is all that joins training to serving."""

from cdgrs.storage.results import StoredResult
from cdgrs_domain.data.storage.layout import FIT_BLOB
from cdgrs_domain.models.fitted import DomainFit

STORED_FIT = StoredResult(FIT_BLOB, DomainFit, version=4)
