"""The topic model under its former name, for `state`."""

from cdgrs_domain.models.ctr import TopicSpace

__all__ = ["TopicSpace"]
