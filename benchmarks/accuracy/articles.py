"""citeulike-t: saved articles, with their words."""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import fmean
from typing import Unpack

import numpy as np

from benchmarks import bench, csv_files
from benchmarks.sections import Rows
from cdgrs.client import Client, QueryOptions, query
from cdgrs_domain.models.ctr import Corpus, fit_lda

DOMAIN = "articles"
_USERS_PER_CALL = 50
Libraries = dict[str, list[str]]  # Each user's articles.


def measure_known_items(options: Namespace) -> Rows:
    """Recall@300 over all articles, with up to ten training articles a user."""
    train, test = _split(options, new_items=False)
    with _trained(options, train) as client:
        for model in ("blend", "ctr"):
            yield model, {"recall@300": _recall(client, test, model=model, page_size=300)}


def measure_without_text(options: Namespace) -> Rows:
    """The same for CTR on a catalogue without text, which is PMF."""
    train, test = _split(options, new_items=False)
    with _trained(options, train, "--column", "description=") as client:
        yield "pmf", {"recall@300": _recall(client, test, model="ctr", page_size=300)}


def measure_new_items(options: Namespace) -> Rows:
    """Recall@100 among the articles that nobody has saved in training."""
    train, test = _split(options, new_items=True)
    new = sorted({item for items in test.values() for item in items})
    test = {user: items for user, items in test.items() if user in train}
    with _trained(options, train) as client:
        for model in ("blend", "ctr"):
            yield (
                model,
                {"recall@100": _recall(client, test, model=model, page_size=100, shortlist_item_ids=new)},
            )
    yield "lda", {"recall@100": _lda_recall(options, train, test, new)}


def _split(options: Namespace, new_items: bool) -> tuple[Libraries, Libraries]:
    """Return the training and test part. For validation, a fifth of training rows or articles is the test."""
    data, prefix = options.data_dir / "citeulike-t", "new_items_" * new_items
    train = csv_files.read(data / f"{prefix}train.csv")
    if not options.validation:
        return _libraries(train), _libraries(csv_files.read(data / f"{prefix}test.csv"))
    units = np.unique([row["item_id"] for row in train], return_inverse=True)[1] if new_items else slice(None)
    held = (np.random.default_rng(options.seed).random(len(train)) < 0.2)[units]
    kept, hidden = ([train[row] for row in np.flatnonzero(part)] for part in (~held, held))
    return _libraries(kept), _libraries(hidden)


def _libraries(rows: list[csv_files.Row]) -> Libraries:
    libraries = defaultdict(list)
    for row in rows:
        libraries[row["user_id"]].append(row["item_id"])
    return dict(libraries)


@contextmanager
def _trained(options: Namespace, train: Libraries, *item_options: str) -> Iterator[Client]:
    with bench.start([DOMAIN]) as ours:
        rows = ((DOMAIN, user, item, 5) for user, items in train.items() for item in items)
        items = options.data_dir / "citeulike-t" / "items.csv"
        ours.cdgrs("import", "items", items, "--domain", DOMAIN, *item_options)
        ours.cdgrs(
            "import", "ratings", csv_files.write(ours.folder / "train.csv", csv_files.RATING_COLUMNS, rows)
        )
        ours.cdgrs("refresh")
        yield ours.client


def _recall(client: Client, test: Libraries, **options: Unpack[QueryOptions]) -> float:
    users, recalls = list(test), []
    for start in range(0, len(users), _USERS_PER_CALL):
        batch = users[start : start + _USERS_PER_CALL]
        answers = client.batch_recommend(query(DOMAIN, user, brief=True, **options) for user in batch)
        for user, answer in zip(batch, answers.responses, strict=True):
            recalls.append(_found(test[user], {entry.item_id for entry in answer.recommendations}))
    return fmean(recalls)


def _lda_recall(options: Namespace, train: Libraries, test: Libraries, new: list[str]) -> float:
    """Rank by the cosine of an article's topics with the user's mean. No cluster serves this."""
    items = csv_files.read(options.data_dir / "citeulike-t" / "items.csv")
    theta = fit_lda(Corpus([row["description"] for row in items])).theta
    theta = theta / np.maximum(np.linalg.norm(theta, axis=1, keepdims=True), 1e-12)
    topics = {row["item_id"]: vector for row, vector in zip(items, theta, strict=True)}
    candidates = np.array([topics[item] for item in new])
    recalls = []
    for user, wanted in test.items():
        scores = candidates @ np.mean([topics[item] for item in train[user]], axis=0)
        recalls.append(_found(wanted, {new[row] for row in np.argpartition(-scores, 100)[:100]}))
    return fmean(recalls)


def _found(wanted: list[str], listed: set[str]) -> float:
    return fmean(item in listed for item in wanted)
