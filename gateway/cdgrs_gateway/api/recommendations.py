"""RecommendationService."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from cdgrs.checks import quote
from cdgrs.errors import invalid, not_found
from cdgrs.paging import DEFAULT_LIST_SIZE
from cdgrs.v1 import recommendation_service_pb2 as pb
from cdgrs.v1.aggregator_service_pb2 import RecordFeedbackRequest
from cdgrs.v1.domain_service_pb2 import RankRequest
from cdgrs.v1.ranking_pb2 import Model
from cdgrs_gateway.api.parts import Parts
from cdgrs_gateway.backends import a_few_at_once
from cdgrs_gateway.recommend.context_cache import FetchedContexts
from cdgrs_gateway.recommend.degradation import mark_missing
from cdgrs_gateway.recommend.history import SavedAnswer
from cdgrs_gateway.recommend.prediction import predict
from cdgrs_gateway.recommend.query import RecommendQuery

_CONTEXT_SECONDS, _BATCH_CONTEXT_SECONDS = 3, 20
_MEMBERS_A_CALL = 64  # A batch's call holds up a domain's other queries for as long as it takes.


class RecommendationService:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    async def Recommend(self, request: pb.RecommendRequest) -> pb.RecommendResponse:
        directory = await self._parts.follower.current()
        question = RecommendQuery(request, directory)
        return (await self._answer([question], self._parts.follower.stale, _CONTEXT_SECONDS))[0]

    async def BatchRecommend(self, request: pb.BatchRecommendRequest) -> pb.BatchRecommendResponse:
        directory, stale = await self._parts.follower.current(), self._parts.follower.stale
        questions = [
            RecommendQuery(each, directory, f"requests[{i}].") for i, each in enumerate(request.requests)
        ]
        answers: dict[RecommendQuery, pb.RecommendResponse] = {}

        async def answer(chunk: list[RecommendQuery]) -> None:
            answers.update(zip(chunk, await self._answer(chunk, stale, _BATCH_CONTEXT_SECONDS), strict=True))

        await a_few_at_once(answer, _chunks_of_like(questions))
        return pb.BatchRecommendResponse(responses=[answers[question] for question in questions])

    async def Predict(self, request: pb.PredictRequest) -> pb.PredictResponse:
        return await predict(self._parts.backends, request)

    async def ListAnswers(self, request: pb.ListAnswersRequest) -> pb.ListAnswersResponse:
        history, most = self._parts.history, request.page_size or DEFAULT_LIST_SIZE
        if request.user_id:
            answers = await history.of_user(request.user_id, most)
        else:
            answers = await history.of_group(request.group_id, most)
        return pb.ListAnswersResponse(answers=map(answer_message, answers))

    async def SendFeedback(self, request: pb.SendFeedbackRequest) -> pb.SendFeedbackResponse:
        answer = await self._parts.history.find(request.answer_id)
        if answer is None:
            raise not_found(
                "answer_id", f"there is no answer {quote(request.answer_id)}; it may have expired"
            )
        if request.item_id not in answer.item_ids:
            raise invalid("item_id", f"{quote(request.item_id)} is not in that answer")
        if request.user_id and request.user_id not in answer.member_ids:
            raise invalid("user_id", f"{quote(request.user_id)} was not given that answer")
        user_ids = [request.user_id] if request.user_id else answer.member_ids
        feedback = pb.Feedback(
            answer_id=answer.answer_id, domain=answer.domain, item_id=request.item_id, verdict=request.verdict
        )
        async with self._parts.invalidator.announcing(user_ids):
            reply = await self._parts.backends.aggregator.call(
                "RecordFeedback", RecordFeedbackRequest(user_ids=user_ids, feedback=feedback)
            )
        return pb.SendFeedbackResponse(neighbor_count=reply.neighbor_count)

    async def _answer(
        self, questions: Sequence[RecommendQuery], stale: bool, seconds: float
    ) -> list[pb.RecommendResponse]:
        """Answer questions that need the same kind of context: fetch it, rank, page, save."""
        parts = self._parts
        domain, model, alone = _kind(questions[0])
        user_ids = {user_id: None for question in questions for user_id in question.member_ids}
        fetched = FetchedContexts({}) if alone else await parts.contexts.get(domain, user_ids, model, seconds)

        request = RankRequest()
        for question in questions:
            question.write_query(request.queries.add(), fetched.by_user)
        ranked = await parts.backends.domains[domain].call("Rank", request)
        parts.contexts.note_generation(domain, ranked.generation)

        for question, ranking in zip(questions, ranked.rankings, strict=True):
            answer, asked = ranking.answer, question.request
            answer.domain = domain
            mark_missing(answer, fetched.unreachable, stale or fetched.stale or ranked.stale)
            item_ids = [each.item_id for each in answer.recommendations]
            if ranking.more:
                answer.next_page_token = question.next_page_token(item_ids)
            if item_ids and not asked.brief and not stale:
                answer.answer_id = parts.history.save(
                    domain, question.member_ids, asked.group_id, item_ids, question.asked
                )
        return [ranking.answer for ranking in ranked.rankings]


def answer_message(saved: SavedAnswer) -> pb.Answer:
    answer = pb.Answer(
        answer_id=saved.answer_id,
        domain=saved.domain,
        member_ids=saved.member_ids,
        group_id=saved.group_id,
        item_ids=saved.item_ids,
    )
    answer.create_time.FromMicroseconds(saved.micros)
    return answer


def _kind(question: RecommendQuery) -> tuple[str, Model.ValueType, bool]:
    request = question.request
    return request.domain, request.model, request.target_domain_only


def _chunks_of_like(questions: Iterable[RecommendQuery]) -> Iterator[list[RecommendQuery]]:
    chunks: defaultdict[object, list[RecommendQuery]] = defaultdict(list)
    for question in questions:
        chunk = chunks[_kind(question)]
        chunk.append(question)
        if sum(len(each.member_ids) for each in chunk) >= _MEMBERS_A_CALL:
            yield chunks.pop(_kind(question))
    yield from chunks.values()
