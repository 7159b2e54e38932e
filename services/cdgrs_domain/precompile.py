"""Running numba's kernels once on a toy domain, so that no caller waits for a compiler.

`python -m cdgrs_domain.precompile` fills the cache on disk; a service then only loads from it.
"""

import numpy as np

from cdgrs.hours import parse_moment
from cdgrs.keys import key_of
from cdgrs.user_context import PeerLists, Sources, UserContext
from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.data.dataset import StoredItem
from cdgrs_domain.data.ratings import History
from cdgrs_domain.models.areas import areas_at, coarsen, user_areas
from cdgrs_domain.models.baseline import fit_leniency
from cdgrs_domain.models.ctr import Corpus, Tuning, fit_ctr, fit_lda
from cdgrs_domain.models.embedding import describe, fit_item_factors
from cdgrs_domain.models.neighbours import count_shared
from cdgrs_domain.models.sparse_vector import add_at
from cdgrs_domain.serving.domain import Domain, Member
from cdgrs_domain.serving.filters import Constraints
from cdgrs_domain.serving.prediction import predict
from cdgrs_domain.serving.ranking import GroupQuery, rank
from cdgrs_domain.serving.reasons.facts import Facts
from cdgrs_domain.serving.reasons.finding import CLAIMS
from cdgrs_domain.serving.scored_members import Preferences, ScoredMember
from cdgrs_domain.training.fitting import FitInputs, fit
from cdgrs_domain.training.holdout import hold_out
from cdgrs_domain.training.snapshot import Snapshot

_WORDS = ("tea", "rice", "soup", "cake", "fish", "bread")


def load_query_kernels() -> Domain:
    domain, random = Domain("toy", 0), np.random.default_rng(0)
    items = domain.catalogue.ids.put([str(n) for n in range(30)])
    entries = {
        int(row): StoredItem(
            Details("a chain", "", tuple(random.choice(_WORDS, 2).tolist()), tuple(random.random(2))),
            False,
            False,
        )
        for row in items
    }
    histories = [
        History(str(n), random.permutation(items)[:15], random.random(15, np.float32)) for n in range(6)
    ]
    domain.update(entries, {key_of(history.user_id): history for history in histories})
    one = np.zeros(1, np.int64)
    members = [
        Member(user_id, key_of(user_id), Preferences(), 0, lambda: UserContext.none(1)) for user_id in "01"
    ]
    answer = rank(domain, GroupQuery(members, None, 3, "blend", "ep_fuzzda", Constraints(), (), False))
    answer.scored_members[0].stars(one)
    answer.scored_members[0].scoring.explain(one)
    predict(
        domain, "paper", domain.people(domain.ratings.users.keys[:1], UserContext.none(1), True), one, one
    )
    describe(domain.ratings.matrix, one, np.zeros((1, 1), np.float32), np.full(len(items), -1))
    user_areas(domain.ratings.matrix, one, domain.catalogue.points)
    coarsen(areas_at(domain.catalogue.points), 1)
    count_shared(domain.ratings.matrix, one, np.zeros(2, np.int32), one)
    add_at(np.zeros(1, np.float32), one, np.zeros(1, np.float32), 1.0)
    domain.item_filter().apply(Constraints(near=[(0, 0)], within_km=1), [one])
    evening = parse_moment("Friday 20:00", "")
    domain.catalogue.hours.opening(one, evening)
    domain.catalogue.hours.intervals(one, evening, 1, False)
    _load_reason_kernels(domain, members[0], answer.scored_members[0])
    return domain


def _load_reason_kernels(domain: Domain, member: Member, scored: ScoredMember) -> None:
    facts = Facts(domain, [member], np.zeros(1, np.int64))
    for check in CLAIMS.values():
        check(facts, 0, facts.speaker(0, scored), "")


def _compile_fit_kernels(domain: Domain) -> None:
    snapshot = Snapshot.of(domain)
    matrix = snapshot.matrix
    held = hold_out(matrix, np.zeros(matrix.n_users), np.ones(matrix.n_items, bool))
    fit(
        FitInputs(
            snapshot,
            fit_item_factors(matrix),
            fit_leniency(matrix),
            Sources.of({}, matrix.n_users),
            held,
            PeerLists(),
            np.ones(matrix.n_users),
        )
    )
    corpus = Corpus(snapshot.texts)
    fit_ctr(matrix.compressed(), corpus, fit_lda(corpus), Tuning(joint=True))


if __name__ == "__main__":
    _compile_fit_kernels(load_query_kernels())
