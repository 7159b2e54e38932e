"""One recommendation query: from the caller's request to the domain's Query, and its place in the pages."""

import time
from collections.abc import Mapping, Sequence

from cdgrs import limits
from cdgrs.checks import quote
from cdgrs.errors import invalid, not_ready
from cdgrs.paging import make_token, read_token
from cdgrs.v1.constraints_pb2 import VISITED_DROP_IF_ANY, Constraints
from cdgrs.v1.domain_service_pb2 import Query, Ranking
from cdgrs.v1.planner_service_pb2 import SearchPlansResponse
from cdgrs.v1.ranking_pb2 import MODEL_BLEND, STRATEGY_INFLUENCE, STRATEGY_UNSPECIFIED
from cdgrs.v1.recommendation_service_pb2 import RecommendRequest
from cdgrs_gateway.api.turns import describe_turns, waits_of
from cdgrs_gateway.people.directory import Directory
from cdgrs_gateway.people.needs import ProfileNeeds
from cdgrs_gateway.recommend.saved_answer import AnswerDetails, is_answer_id
from cdgrs_gateway.recommend.vetoes import Vetoes

_DEFAULT_PAGE_SIZE = 10
_TOKEN_MARK = "."


class RecommendQuery:
    """A request with its members, profiles and earlier pages looked up. `at` prefixes fields in errors.

    Queries of one `kind` need the same contexts. `depth` counts the items of this page and the earlier ones.
    """

    def __init__(self, request: RecommendRequest, directory: Directory, at: str = "") -> None:
        self.request = request
        self.asked = time.time()
        if request.group_id:
            self.member_ids = directory.members(at + "group_id", request.group_id)
        else:
            self.member_ids = sorted(set(request.member_ids))
        self._weights = _weights(at + "member_weights", request.member_weights, self.member_ids)
        self._needs = [directory.needs(user_id, request.domain) for user_id in self.member_ids]
        if request.constraints.near_homes:
            _check_homes(at + "constraints.near_homes", request.constraints, self.member_ids, self._needs)
        self._identity = _identity(request, self.member_ids)
        self._at = at
        self.kind = (request.domain, request.model, request.target_domain_only)
        self._n_served = len(self._served())
        self.details = AnswerDetails(
            request.label,
            request.model or MODEL_BLEND,
            request.strategy or STRATEGY_INFLUENCE,
            self._first_id(),
            self._n_served,
        )
        self.favourites: dict[str, Sequence[int]] = {}
        self._waits = waits_of(directory, request.group_id, self.member_ids) if _takes_turns(request) else {}
        self.depth = min(self._n_served + (request.page_size or _DEFAULT_PAGE_SIZE), limits.PAGING_DEPTH)

    def write_query(self, query: Query, contexts: Mapping[str, bytes], vetoes: Vetoes) -> None:
        """Fill in the domain's query."""
        request = self.request
        query.page_size = self.depth - self._n_served
        query.model, query.strategy, query.brief = request.model, request.strategy, request.brief
        query.ignore_influence = request.ignore_influence or request.target_domain_only
        query.search, query.variety = request.search, request.variety
        if request.group_id:
            query.find_favourites = len(self.member_ids) > 1 and not request.brief
        query.served_item_ids.extend(self._served())
        if request.HasField("constraints"):
            query.constraints.CopyFrom(request.constraints)
        for user_id, needs in zip(self.member_ids, self._needs, strict=True):
            member = query.members.add(user_id=user_id, context=contexts.get(user_id, b""))
            if vetoed := vetoes.of(user_id, request.domain):
                member.vetoed_item_ids.extend(vetoed)
            if self._waits:
                member.gave_way = self._waits.get(user_id, 0)
            if self._weights:
                member.weight = self._weights[user_id]
            if needs is not None:
                member.liked_tags.extend(needs.liked_tags)
                member.disliked_tags.extend(needs.disliked_tags)
                if needs.home:
                    member.home.latitude, member.home.longitude = needs.home
                    if request.constraints.near_homes:
                        query.constraints.near_all.append(member.home)
        if not request.ignore_needs and any(self._needs):
            _narrow(query.constraints, [needs for needs in self._needs if needs])

    def note_turns(self, ranking: Ranking | SearchPlansResponse, picked: str) -> None:
        """Keep members' favourites, for when the group chooses, and have the answer say who has more say."""
        self.favourites = {each.user_id: each.places[:] for each in ranking.favourites}
        answer = ranking.answer
        if self._waits and (
            turns := describe_turns(self._waits, answer.members, ranking.turn_member_id, picked)
        ):
            answer.turns.CopyFrom(turns)

    def token_ending(self, answer_id: str) -> str:
        """Return the end of the next page's token, which names the first page that was saved."""
        first_id = self.details.first_id or answer_id
        return _TOKEN_MARK + make_token(self._identity, [first_id]) if first_id else ""

    def next_page_token(self, item_ids: list[str]) -> str:
        """Return the token of the page after one with these items; there is none at the paging depth."""
        served = self._served() + item_ids
        return make_token(self._identity, served) if len(served) < limits.PAGING_DEPTH else ""

    def _served(self) -> list[str]:
        """Return the items of earlier pages. They are not kept: a batch's tokens can unpack to 250 MB."""
        token = self.request.page_token
        return self._read_token(token.partition(_TOKEN_MARK)[0]) if token else []

    def _first_id(self) -> str:
        _, mark, ending = self.request.page_token.partition(_TOKEN_MARK)
        if mark and not is_answer_id(first_id := self._read_token(ending)[0]):
            raise invalid(self._at + "page_token", "is not from the page before of this same query")
        return first_id if mark else ""

    def _read_token(self, token: str) -> list[str]:
        return read_token(self._at + "page_token", self._identity, token)


def _takes_turns(request: RecommendRequest) -> bool:
    """Any other strategy, and any say that the caller sets, is followed as it is."""
    return bool(request.group_id) and not (
        request.ignore_turns
        or request.strategy not in (STRATEGY_UNSPECIFIED, STRATEGY_INFLUENCE)
        or request.member_weights
        or request.ignore_influence
        or request.target_domain_only
    )


def _narrow(constraints: Constraints, members: list[ProfileNeeds]) -> None:
    """Hold a group to its members' needs: the lowest budget, and all required tags."""
    if budgets := [needs.budget for needs in members if needs.budget is not None]:
        asked = [constraints.max_price] if constraints.HasField("max_price") else []
        constraints.max_price = min(asked + budgets)
    if tags := {tag for needs in members for tag in needs.required_tags}:
        constraints.all_tags[:] = tags.union(constraints.all_tags)


def _check_homes(
    field: str, constraints: Constraints, member_ids: list[str], members: list[ProfileNeeds | None]
) -> None:
    """Every member must start somewhere. Points that the request gives stand for those without a home."""
    if not (constraints.HasField("near") or constraints.near_all):
        for user_id, needs in zip(member_ids, members, strict=True):
            if needs is None or needs.home is None:
                raise not_ready(f"{field}: {quote(user_id)} has no home; give them one, or set near as well")


def _weights(field: str, given: Mapping[str, float], member_ids: list[str]) -> dict[str, float]:
    """Return every member's weight, with 1 as the largest, or nothing if the caller gave none."""
    if not given:
        return {}
    if strangers := set(given) - set(member_ids):
        raise invalid(field, f"{quote(min(strangers))} is not a member")
    weights = {user_id: given.get(user_id, 1.0) for user_id in member_ids}
    if not (largest := max(weights.values())):
        raise invalid(field, "must not all be 0")
    return {user_id: weight / largest for user_id, weight in weights.items()}


def _identity(request: RecommendRequest, member_ids: list[str]) -> bytes:
    """Return what must stay the same from page to page."""
    same = RecommendRequest()
    same.CopyFrom(request)
    same.page_size, same.page_token, same.brief = 0, "", False
    # A default that is spelt out asks the same as one that is left out.
    same.model, same.strategy = same.model or MODEL_BLEND, same.strategy or STRATEGY_INFLUENCE
    same.constraints.visited = same.constraints.visited or VISITED_DROP_IF_ANY
    if not request.group_id:
        same.member_ids[:] = member_ids
    return same.SerializeToString(deterministic=True)
