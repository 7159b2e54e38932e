"""InfluenceService: correlations, reputation, companions and group formation."""

import numpy as np

from cdgrs import limits
from cdgrs.errors import not_found, unavailable
from cdgrs.runtime.workers import in_thread
from cdgrs.user_context import Neighborhoods, keys_of
from cdgrs.v1 import influence_service_pb2 as pb
from cdgrs.v1.domain_service_pb2 import GetNeighborhoodRequest
from cdgrs.v1.neighborhood_pb2 import DETAIL_PEARSON
from cdgrs_aggregator.clients.domains import Domains
from cdgrs_aggregator.serving.companions import OVERLAP_PRIOR, find_companions
from cdgrs_aggregator.serving.formation import form_groups
from cdgrs_aggregator.serving.influence import RankedUsers, rank_users
from cdgrs_aggregator.serving.user_context import trust_of
from cdgrs_aggregator.store import AggregatorStore
from cdgrs_aggregator.trust.correlation import Correlations
from cdgrs_aggregator.trust.merging import overall_similarity

_PAGE_SIZE = 10
_THRESHOLD = 0.1


class InfluenceServicer:
    def __init__(self, store: AggregatorStore, domains: Domains) -> None:
        self._follower = store.follower
        self._domains = domains

    async def ListCorrelations(self, request: pb.ListCorrelationsRequest) -> pb.ListCorrelationsResponse:
        table, response = (
            (await self._follower.current()).generation.correlations,
            pb.ListCorrelationsResponse(),
        )
        statuses = await self._domains.statuses()
        gains = {
            (name, each.source): each for name, status in statuses.items() for each in status.source_gains
        }
        for t, target in enumerate(table.domains):
            for s, source in enumerate(table.domains):
                response.correlations.add(
                    target=target,
                    source=source,
                    correlation=table.values[t, s],
                    weight=table.weight(target, source),
                    common_users=table.common_users[t, s],
                    held_out=gains.get((target, source)),
                )
        return response

    async def ListInfluentialUsers(
        self, request: pb.ListInfluentialUsersRequest
    ) -> pb.ListInfluentialUsersResponse:
        state = await self._follower.current()
        among = keys_of(request.user_ids) if request.user_ids else None
        ranking = rank_users(state.generation, request.domain, state.erased, among)
        size = request.page_size or len(request.user_ids) or _PAGE_SIZE
        keys = ranking.keys[:size]
        user_ids = [state.declared.user_ids.get(key, "") for key in keys.tolist()]
        rated = iter(await self._domains.resolve(keys[[not user_id for user_id in user_ids]]))
        user_ids = [user_id or next(rated) for user_id in user_ids]
        return pb.ListInfluentialUsersResponse(
            users=[_reputation(user_id, ranking, n) for n, user_id in enumerate(user_ids) if user_id]
        )

    async def GetReputation(self, request: pb.GetReputationRequest) -> pb.GetReputationResponse:
        state, keys = await self._follower.current(), keys_of([request.user_id])
        ranking = rank_users(state.generation, "", state.erased, keys)
        if not len(ranking.keys):
            raise not_found("user_id", "the last refresh saw no rating by this user, and no trust in them")
        edges, _ = trust_of(state, keys)
        trust = dict(zip(edges.keys.tolist(), edges.weights.tolist(), strict=True))
        return pb.GetReputationResponse(
            reputation=_reputation(request.user_id, ranking, 0),
            trust=[trust.get(key, 0) for key in keys_of(request.trustee_ids).tolist()],
        )

    async def FindCompanions(self, request: pb.FindCompanionsRequest) -> pb.FindCompanionsResponse:
        key = keys_of([request.user_id]).tobytes()
        ask = GetNeighborhoodRequest(user_keys=key, detail=DETAIL_PEARSON, overlap_prior=OVERLAP_PRIOR)
        correlations, targets, rows, unreachable = await self._neighbours(ask, request.domain)
        found = find_companions(correlations, targets, rows)[: request.page_size or _PAGE_SIZE]
        user_ids = await self._domains.resolve(np.array([each.key for each in found], np.uint64))
        return pb.FindCompanionsResponse(
            companions=[
                pb.Companion(user_id=user_id, likeness=likeness, similarity=similarity, shared_items=shared)
                for user_id, (_, likeness, similarity, shared) in zip(user_ids, found, strict=True)
                if user_id and likeness >= request.threshold
            ],
            unreachable=unreachable,
        )

    async def FormGroups(self, request: pb.FormGroupsRequest) -> pb.FormGroupsResponse:
        keys, first = np.unique(keys_of(request.user_ids), return_index=True)
        ask = GetNeighborhoodRequest(user_keys=keys.tobytes(), detail=DETAIL_PEARSON, among_themselves=True)
        correlations, targets, rows, unreachable = await self._neighbours(ask, request.domain)
        similar = overall_similarity(correlations, targets, rows, len(keys))
        threshold = request.threshold if request.HasField("threshold") else _THRESHOLD
        formed = await in_thread(
            form_groups, keys, similar, threshold, request.max_size or limits.GROUP_MEMBERS
        )
        groups = [
            pb.FormedGroup(
                member_ids=sorted(request.user_ids[first[n]] for n in members), similarity=similarity
            )
            for members, similarity in formed
        ]
        groups.sort(key=lambda group: (-len(group.member_ids), group.member_ids[0]))
        return pb.FormGroupsResponse(groups=groups, unreachable=unreachable)

    async def _neighbours(
        self, request: GetNeighborhoodRequest, target: str
    ) -> tuple[Correlations, list[str], dict[str, Neighborhoods], list[str]]:
        """Return what Eq. 2 needs, and the domains that did not answer."""
        correlations = (await self._follower.current()).generation.correlations
        rows, unreachable, _ = await self._domains.neighborhoods(self._domains.names, request)
        if not rows:
            raise unavailable(f"no domain answered: {', '.join(unreachable)}")
        targets = [target] if target else correlations.rated_domains() or list(rows)
        return correlations, targets, rows, unreachable


def _reputation(user_id: str, ranking: RankedUsers, place: int) -> pb.Reputation:
    return pb.Reputation(
        user_id=user_id,
        reputation=ranking.reputations[place],
        published_reputation=ranking.published[place],
        rank=ranking.ranks[place],
    )
