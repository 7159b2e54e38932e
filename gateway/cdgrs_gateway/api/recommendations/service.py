"""RecommendationService."""

from collections.abc import Sequence
from typing import Any

from cdgrs.checks import quote
from cdgrs.errors import invalid
from cdgrs.names import AGGREGATOR
from cdgrs.paging import DEFAULT_LIST_SIZE, BatchRoom, Room, make_token, page_by_id, read_token
from cdgrs.runtime.pacing import paced
from cdgrs.v1 import recommendation_service_pb2 as pb
from cdgrs.v1.aggregator_service_pb2 import ListVerdictsRequest, RecordFeedbackRequest, RemoveFeedbackRequest
from cdgrs.v1.domain_service_pb2 import RankRequest
from cdgrs_gateway.api.answer_messages import answer_message
from cdgrs_gateway.api.parts import GatewayParts
from cdgrs_gateway.api.recommendations.batching import chunks_of_like
from cdgrs_gateway.api.recommendations.degradation import mark_missing
from cdgrs_gateway.api.recommendations.prediction import predict
from cdgrs_gateway.api.recommendations.query import RecommendQuery
from cdgrs_gateway.backends import a_few_at_once
from cdgrs_gateway.recommend.context_cache import FetchedContexts
from cdgrs_gateway.recommend.saved_answer import SavedAnswer

_CONTEXT_SECONDS, _BATCH_CONTEXT_SECONDS = 3, 20
_ANSWER_ID_BYTES = 90  # It is in the page token too.


class RecommendationService:
    def __init__(self, parts: GatewayParts) -> None:
        self._parts = parts

    async def Recommend(self, request: pb.RecommendRequest) -> pb.RecommendResponse:
        query = RecommendQuery(request, await self._parts.follower.current())
        stale = self._parts.follower.stale
        (answer,) = await self._answer([query], stale, _CONTEXT_SECONDS)
        self._save(query, answer, stale)
        return answer

    async def BatchRecommend(self, request: pb.BatchRecommendRequest) -> pb.BatchRecommendResponse:
        directory, stale = await self._parts.follower.current(), self._parts.follower.stale
        queries = [
            RecommendQuery(each, directory, f"requests[{i}].")
            async for i, each in paced(enumerate(request.requests))
        ]
        answers: dict[RecommendQuery, pb.RecommendResponse] = {}
        room = BatchRoom()

        async def answer(chunk: list[RecommendQuery]) -> None:
            answers.update(zip(chunk, await self._answer(chunk, stale, _BATCH_CONTEXT_SECONDS), strict=True))
            for query in chunk:
                room.require(answers[query].ByteSize() + _ANSWER_ID_BYTES)

        await a_few_at_once(answer, chunks_of_like(queries))
        for query in queries:
            self._save(query, answers[query], stale)
        return pb.BatchRecommendResponse(responses=[answers[query] for query in queries])

    async def Predict(self, request: pb.PredictRequest) -> pb.PredictResponse:
        return await predict(self._parts.backends, request)

    async def ListAnswers(self, request: pb.ListAnswersRequest) -> pb.ListAnswersResponse:
        listing = f"answers {request.user_id}\n{request.group_id}".encode()
        before = read_token("page_token", listing, request.page_token)[0] if request.page_token else ""
        response, room = pb.ListAnswersResponse(), Room()
        async for saved in self._parts.history.newest_first(request.user_id, request.group_id, before):
            answer, answers = answer_message(saved), response.answers
            if len(answers) == (request.page_size or DEFAULT_LIST_SIZE) or not room.take(answer.ByteSize()):
                response.next_page_token = make_token(listing, [answers[-1].answer_id])
                break
            answers.append(answer)
        return response

    async def GetAnswer(self, request: pb.GetAnswerRequest) -> pb.GetAnswerResponse:
        return pb.GetAnswerResponse(
            answer=answer_message(await self._parts.history.stored(request.answer_id))
        )

    async def ListFeedback(self, request: pb.ListFeedbackRequest) -> pb.ListFeedbackResponse:
        asked = ListVerdictsRequest(user_id=request.user_id, domain=request.domain)
        by_place = {
            f"{given.domain}\t{given.item_id}": given
            async for part in self._parts.backends.aggregator.stream("ListVerdicts", asked)
            for given in part.verdicts
        }
        listing = f"verdicts {request.user_id}\n{request.domain}"
        page, token = page_by_id(
            sorted(by_place), by_place.get, listing, request.page_size, request.page_token
        )
        return pb.ListFeedbackResponse(verdicts=page, next_page_token=token)

    async def SendFeedback(self, request: pb.SendFeedbackRequest) -> pb.SendFeedbackResponse:
        answer = await self._parts.history.stored(request.answer_id)
        domain = _domain_of(request.item_id, answer)
        if request.user_id and request.user_id not in answer.member_ids:
            raise invalid("user_id", f"{quote(request.user_id)} was not given that answer")
        user_ids = [request.user_id] if request.user_id else answer.member_ids
        feedback = pb.Feedback(
            answer_id=answer.answer_id, domain=domain, item_id=request.item_id, verdict=request.verdict
        )
        cell = await self._parts.chooser.counts.counted_as(answer.cell)
        record = RecordFeedbackRequest(user_ids=user_ids, feedback=feedback, cell=str(cell) if cell else "")
        reply = await self._change_verdicts("RecordFeedback", record)
        return pb.SendFeedbackResponse(neighbor_count=reply.neighbor_count)

    async def WithdrawFeedback(self, request: pb.WithdrawFeedbackRequest) -> pb.WithdrawFeedbackResponse:
        remove = RemoveFeedbackRequest(
            user_ids=request.member_ids, domain=request.domain, item_id=request.item_id
        )
        reply = await self._change_verdicts("RemoveFeedback", remove)
        return pb.WithdrawFeedbackResponse(withdrawn_count=reply.removed_count)

    async def _change_verdicts(
        self, method: str, request: RecordFeedbackRequest | RemoveFeedbackRequest
    ) -> Any:
        """The change is read back before it is acknowledged, so that it holds if the aggregator then goes."""
        parts = self._parts
        async with parts.invalidator.announcing(request.user_ids):
            reply = await parts.backends.aggregator.call(method, request)
        parts.vetoes.note_change()
        await parts.vetoes.catch_up()
        return reply

    async def _answer(
        self, queries: Sequence[RecommendQuery], stale: bool, seconds: float
    ) -> list[pb.RecommendResponse]:
        """Answer queries of one kind: fetch their members' contexts and vetoes, rank, and page."""
        parts = self._parts
        domain, model, alone = queries[0].kind
        user_ids = {user_id: None for query in queries for user_id in query.member_ids}
        fetched = FetchedContexts({}) if alone else await parts.contexts.get(domain, user_ids, model, seconds)
        unreachable = (
            fetched.unreachable if await parts.vetoes.catch_up() else [*fetched.unreachable, AGGREGATOR]
        )

        request = RankRequest()
        for query in queries:
            query.write_query(request.queries.add(), fetched.by_user, parts.vetoes)
        ranked = await parts.backends.domains[domain].call("Rank", request)
        parts.contexts.note_generation(domain, ranked.generation)

        for query, ranking in zip(queries, ranked.rankings, strict=True):
            answer = ranking.answer
            answer.domain = domain
            mark_missing(answer, unreachable, stale or fetched.stale or ranked.stale)
            if query.request.group_id:
                query.note_turns(ranking, "the first place is one of their own favourites")
            if ranking.more:
                answer.next_page_token = query.next_page_token(_item_ids(answer))
        return [ranking.answer for ranking in ranked.rankings]

    def _save(self, query: RecommendQuery, answer: pb.RecommendResponse, stale: bool) -> None:
        if answer.recommendations and not (query.request.brief or stale):
            answer.answer_id = self._parts.history.save(
                answer.domain,
                query.member_ids,
                query.request.group_id,
                _item_ids(answer),
                query.asked,
                query.details,
                query.favourites,
            )
        if answer.next_page_token:
            answer.next_page_token += query.token_ending(answer.answer_id)


def _domain_of(item_id: str, answer: SavedAnswer) -> str:
    """Return the domain of one of an answer's items, which may be a stop of a plan."""
    domains = {domain for plan in answer.details.plans for domain, each in plan if each == item_id}
    if item_id in answer.item_ids:
        return answer.domain
    if len(domains) != 1:
        problem = f"names places in {' and '.join(sorted(domains))}" if domains else "is not in that answer"
        raise invalid("item_id", f"{quote(item_id)} {problem}")
    return domains.pop()


def _item_ids(answer: pb.RecommendResponse) -> list[str]:
    return [each.item_id for each in answer.recommendations]
