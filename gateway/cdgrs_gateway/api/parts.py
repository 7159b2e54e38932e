"""What the public services work with."""

from dataclasses import dataclass

from cdgrs.storage.follower import Follower
from cdgrs_gateway.backends import Backends
from cdgrs_gateway.choices.chooser import Chooser
from cdgrs_gateway.lifecycle.erasure import Eraser
from cdgrs_gateway.lifecycle.stores import Stores
from cdgrs_gateway.people.directory import Directory
from cdgrs_gateway.recommend.context_cache import ContextCache
from cdgrs_gateway.recommend.history import AnswerHistory
from cdgrs_gateway.recommend.invalidation import Invalidator
from cdgrs_gateway.recommend.vetoes import Vetoes


@dataclass
class GatewayParts:
    backends: Backends
    follower: Follower[Directory]
    contexts: ContextCache
    vetoes: Vetoes
    invalidator: Invalidator
    history: AnswerHistory
    stores: Stores
    eraser: Eraser
    chooser: Chooser
