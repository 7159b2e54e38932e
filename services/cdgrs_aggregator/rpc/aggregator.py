"""AggregatorService: what the gateway asks."""

import asyncio
from collections.abc import AsyncIterator, Sequence

from cdgrs.context_wire import read_peers, write_context
from cdgrs.model_needs import MODEL_NEEDS
from cdgrs.runtime.failures import named_in_errors
from cdgrs.user_context import UserContext, keys_of
from cdgrs.v1 import aggregator_service_pb2 as pb
from cdgrs.v1.domain_service_pb2 import FindContributorsRequest, GetNeighborhoodRequest
from cdgrs.v1.neighborhood_pb2 import DETAIL_PEARSON, DETAIL_TASTE, DETAIL_UNSPECIFIED, Detail
from cdgrs.v1.recommendation_service_pb2 import VERDICT_BAD, VERDICT_GOOD, Feedback
from cdgrs.v1.status_pb2 import RefreshStatus
from cdgrs_aggregator.clients.domains import Domains, SourceNeighborhoods
from cdgrs_aggregator.rpc.feedback import count_verdicts, list_verdicts
from cdgrs_aggregator.serving.changes import ChangedUsers
from cdgrs_aggregator.serving.user_context import beyond_the_paper, context_of, rows_of
from cdgrs_aggregator.store import AggregatorStore
from cdgrs_aggregator.training.refresher import Refresher
from cdgrs_aggregator.trust.feedback import Place, Verdict

_SET_ASIDE = "the aggregator cannot read its stored result, and answers without it until the next refresh"


class AggregatorServicer:
    def __init__(
        self, store: AggregatorStore, domains: Domains, refresher: Refresher, changes: ChangedUsers
    ) -> None:
        self._store = store
        self._follower = store.follower
        self._domains = domains
        self._refresher = refresher
        self._changes = changes

    async def GetUserContexts(self, request: pb.GetUserContextsRequest) -> pb.GetUserContextsResponse:
        # Until a refresh has made embeddings, every model leans on the other domains' neighbours.
        refreshed = self._has_fit(request.domain)
        detail = MODEL_NEEDS[request.model].to_rank if refreshed else DETAIL_PEARSON
        settled = request.settled and detail == DETAIL_TASTE
        context, gathered = await self._context(request.domain, request.user_ids, detail, settled)
        if not MODEL_NEEDS[request.model].as_published:
            context = beyond_the_paper(self._follower.state, keys_of(request.user_ids), context)
        encoded = [
            write_context(context.only(row)).SerializeToString() for row in range(len(request.user_ids))
        ]
        return pb.GetUserContextsResponse(
            contexts=encoded,
            generation=context.generation,
            unreachable=gathered.unreachable,
            stale=gathered.stale or self._follower.stale,
        )

    async def GetBatchContext(self, request: pb.GetBatchContextRequest) -> pb.GetBatchContextResponse:
        detail = MODEL_NEEDS[request.model].to_predict or DETAIL_UNSPECIFIED
        context, gathered = await self._context(request.domain, request.user_ids, detail)
        return pb.GetBatchContextResponse(
            context=write_context(context).SerializeToString(),
            unreachable=gathered.unreachable,
            stale=gathered.stale or self._follower.stale,
        )

    async def RecordFeedback(self, request: pb.RecordFeedbackRequest) -> pb.RecordFeedbackResponse:
        given = request.feedback
        place, good, verdicts = Place(given.domain, given.item_id), given.verdict == VERDICT_GOOD, {}
        for user_id, contributors in (await self._contributors(request.user_ids, place)).items():
            # A place keeps its neighbours, whose order the earlier verdict may have changed.
            earlier = self._follower.state.verdicts_of(user_id).standing.get(place)
            keys = earlier.contributors if earlier and earlier.contributors else contributors
            verdicts[user_id] = Verdict(
                given.answer_id, *place, good, keys, request.cell, len(request.user_ids)
            )
        await self._store.put_verdicts(verdicts)
        return pb.RecordFeedbackResponse(neighbor_count=sum(len(v.contributors) for v in verdicts.values()))

    async def CreditChoice(self, request: pb.CreditChoiceRequest) -> pb.CreditChoiceResponse:
        chosen: dict[str, list[Verdict]] = {user_id: [] for user_id in request.user_ids}
        for place in (Place(item.domain, item.item_id) for item in request.items):
            for user_id, contributors in (await self._contributors(request.user_ids, place)).items():
                chosen[user_id].append(Verdict(request.answer_id, *place, True, contributors, chosen=True))
        await self._store.put_choices(request.answer_id, chosen)
        return pb.CreditChoiceResponse()

    async def ListVerdicts(self, request: pb.ListVerdictsRequest) -> AsyncIterator[pb.ListVerdictsResponse]:
        async for part in list_verdicts(await self._follower.certain(), request):
            yield part

    async def CountVerdicts(
        self, request: pb.CountVerdictsRequest
    ) -> AsyncIterator[pb.CountVerdictsResponse]:
        async for part in count_verdicts(await self._follower.certain()):
            yield part

    async def RemoveFeedback(self, request: pb.RemoveFeedbackRequest) -> pb.RemoveFeedbackResponse:
        count = await self._store.withdraw_verdicts(request.user_ids, Place(request.domain, request.item_id))
        return pb.RemoveFeedbackResponse(removed_count=count)

    async def ListVetoes(self, request: pb.ListVetoesRequest) -> pb.ListVetoesResponse:
        position, everyone, vetoes = await self._store.changed_vetoes(request.position)
        response = pb.ListVetoesResponse(position=position, everyone=everyone)
        for key, places in vetoes.items():
            response.users.add(
                user_key=key, domains=[p.domain for p in places], item_ids=[p.item_id for p in places]
            )
        return response

    async def DescribeUser(self, request: pb.DescribeUserRequest) -> pb.DescribeUserResponse:
        state = await self._follower.certain()
        keys, overall = keys_of([request.user_id]), state.generation.overall
        (row,) = rows_of(state, overall.user_keys, keys)
        response = pb.DescribeUserResponse(reputation=overall.robust[row] if row >= 0 else 0)
        for domain, table in state.generation.feature_tables.items():
            for latitude, longitude, visits in table.areas(*rows_of(state, table.user_keys, keys)):
                response.areas.add(domain=domain, latitude=latitude, longitude=longitude, visits=visits)
        standing = state.verdicts_of(request.user_id).standing.values()
        for given in sorted(standing, key=lambda given: (given.answer_id, given.item_id)):
            verdict = VERDICT_GOOD if given.good else VERDICT_BAD
            response.feedback.append(
                Feedback(
                    answer_id=given.answer_id, domain=given.domain, item_id=given.item_id, verdict=verdict
                )
            )
        for _, chosen in sorted(state.verdicts_of(request.user_id).choices.items()):
            response.credited.add(answer_id=chosen.answer_id, domain=chosen.domain, item_id=chosen.item_id)
        return response

    async def RunRefresh(self, request: pb.RunRefreshRequest) -> pb.RunRefreshResponse:
        await asyncio.shield(self._refresher.refresh())  # A caller who gives up does not waste the work.
        return pb.RunRefreshResponse(refresh=await self._refresh_status())

    async def DescribeRefresh(self, request: pb.DescribeRefreshRequest) -> pb.DescribeRefreshResponse:
        return pb.DescribeRefreshResponse(refresh=await self._refresh_status(), stale=self._follower.stale)

    async def _contributors(self, user_ids: Sequence[str], place: Place) -> dict[str, list[int]]:
        """Return the keys of the neighbours behind a place, for each user."""
        context, _ = await self._context(place.domain, user_ids, DETAIL_PEARSON)
        ask = FindContributorsRequest(
            user_ids=user_ids, context=write_context(context), item_id=place.item_id
        )
        with named_in_errors(place.domain):
            contributors = read_peers((await self._domains[place.domain].FindContributors(ask)).contributors)
        return {user_id: contributors.row(n)[0].tolist() for n, user_id in enumerate(user_ids)}

    async def _context(
        self, target: str, user_ids: Sequence[str], detail: Detail.ValueType, settled: bool = False
    ) -> tuple[UserContext, SourceNeighborhoods]:
        keys, sources = keys_of(user_ids), [name for name in self._domains.names if name != target]
        if settled and (rows := self._changes.unchanged_features(sources, keys)) is not None:
            return context_of(self._follower.state, target, keys, rows, True), SourceNeighborhoods(
                rows, [], False
            )
        state = await self._follower.current()
        generation = state.generation.number  # The embeddings', even if another is published meanwhile.
        request = GetNeighborhoodRequest(user_keys=keys.tobytes(), detail=detail, generation=generation)
        gathered = await self._domains.neighborhoods(sources, request)
        context = context_of(state, target, keys, gathered.rows, with_trust=detail != DETAIL_UNSPECIFIED)
        return context._replace(generation=generation), gathered

    def _has_fit(self, domain: str) -> bool:
        """Say whether a domain can use the served generation's embeddings."""
        state = self._follower.state
        number = state.generation.number
        return number > 0 and not (
            state.refresh.left_out(domain) or self._domains.cannot_read(domain, number)
        )

    async def _refresh_status(self) -> RefreshStatus:
        state = await self._follower.current()
        last = state.refresh
        set_aside = "" if state.generation.number == last.generation else _SET_ASIDE
        running = not self._follower.stale and await self._refresher.lease.is_held()
        status = RefreshStatus(
            generation=last.generation,
            seconds=last.seconds,
            running=running,
            error=last.error or set_aside,
            failed_domains=filter(last.left_out, self._domains.names),
        )
        if last.generation:
            status.finish_time.FromMicroseconds(int(last.finished * 1e6))
        return status
