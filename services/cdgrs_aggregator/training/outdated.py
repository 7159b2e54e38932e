"""In what ways the last refresh is out of date, judged by the domains that answer."""

from collections.abc import Mapping

from cdgrs_aggregator.clients.domains import DomainProgress
from cdgrs_aggregator.store import AggregatorState
from cdgrs_aggregator.training.schedule import CHANGED_SHARE


def has_changed(state: AggregatorState, domains: Mapping[str, DomainProgress]) -> bool:
    """Say whether anything has been written since."""
    return (
        len(state.erased) > 0
        or state.declared.changed_share(state.refresh.trust_mark) > 0
        or state.feedback_mark > state.refresh.feedback_mark
        or any(_changes(state, name, domain) for name, domain in domains.items())
    )


def has_changed_much(state: AggregatorState, domains: Mapping[str, DomainProgress]) -> bool:
    """Say whether a user was erased since, or CHANGED_SHARE of declared trust or of a domain has changed."""
    if state.declared.changed_share(state.refresh.trust_mark) >= CHANGED_SHARE:
        return True
    return state.has_erasures or any(
        _changes(state, name, domain) >= max(CHANGED_SHARE * domain.size, 1)
        for name, domain in domains.items()
    )


def without_result(state: AggregatorState, domains: Mapping[str, DomainProgress]) -> bool:
    """Say whether the aggregator or a domain lacks its part of it: left out, lost or unreadable."""
    last = state.refresh
    return state.generation.number != last.generation or any(
        last.left_out(name) or domain.unreadable or domain.published > last.generation
        for name, domain in domains.items()
    )


def _changes(state: AggregatorState, name: str, domain: DomainProgress) -> int:
    last = state.refresh
    return 0 if last.left_out(name) else abs(domain.changes - last.domain_changes.get(name, 0))
