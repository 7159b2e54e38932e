"""Time collaborative topic regression against Cornac's, on one core and the same data.

    python benchmarks/ctr_speed.py DATA_DIR [--topics 200] [--cornac-rounds 3]

DATA_DIR holds items.csv (item_id, description) and train.csv (user_id, item_id), where every row is a
like. Needs `cornac`. Prints JSON, in seconds of CPU time. Our round includes the joint update, as
Cornac's does; our whole fit runs from raw text to the final model, with the choice of settings.
"""

import argparse
import csv
import json
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from cornac.data import Dataset, TextModality
from cornac.models import CTR
from scipy import sparse
from threadpoolctl import threadpool_limits

from cdgrs_domain.models.ctr import Corpus, Tuning, fit_ctr, fit_lda, tune

ROUNDS = 10
HELD_OUT_SHARE = 0.1


def read(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def seconds_per_round(fit: Callable[[int], object], rounds: int) -> float:
    """Time a fit of `rounds` rounds, less one of none, so that neither side's set-up counts."""
    start = time.process_time()
    fit(0)
    middle = time.process_time()
    fit(rounds)
    return ((time.process_time() - middle) - (middle - start)) / rounds


def time_ours(pairs: list[tuple[str, str]], texts: dict[str, str], k: int) -> dict[str, float]:
    users = np.unique([user for user, _ in pairs], return_inverse=True)[1]
    item_rows = {item: row for row, item in enumerate(texts)}
    items = np.array([item_rows[item] for _, item in pairs])
    hidden = np.random.default_rng(0).random(len(pairs)) < HELD_OUT_SHARE
    train, held_out = (
        sparse.csr_array((np.ones(part.sum()), (users[part], items[part])), (users.max() + 1, len(texts)))
        for part in (~hidden, hidden)
    )
    likes = train + held_out

    sample = Corpus(list(texts.values())[:50])  # Compiles the kernels, which are cached on disk.
    fit_ctr(likes[:, :50], sample, fit_lda(sample), Tuning(joint=True))

    start = time.process_time()
    corpus = Corpus(list(texts.values()))
    lda = fit_lda(corpus, k)
    text_done = time.process_time()
    fit_ctr(likes, corpus, lda, start=tune(train, held_out, corpus, lda))
    figures = {"whole_fit": time.process_time() - start, "of_which_text_and_lda": text_done - start}
    for name, settings in (("round", Tuning(joint=True)), ("round_with_fixed_topics", Tuning())):
        figures[name] = seconds_per_round(
            lambda rounds, settings=settings: fit_ctr(likes, corpus, lda, settings, rounds=rounds), ROUNDS
        )
    return figures


def time_cornac(pairs: list[tuple[str, str]], texts: dict[str, str], k: int, rounds: int) -> float:
    """Cornac gets the 8,000 words of the CTR paper, and fits only the items that have ratings."""
    data = Dataset.from_uir([(user, item, 1.0) for user, item in pairs])
    rated = list(data.iid_map)
    words = TextModality(corpus=[texts[item] for item in rated], ids=rated, max_vocab=8000)
    data.add_modalities(item_text=words.build(id_map=data.iid_map))
    return seconds_per_round(
        lambda n: CTR(k=k, lambda_u=10, lambda_v=1, max_iter=n, verbose=False, seed=0).fit(data), rounds
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--topics", type=int, default=200)
    parser.add_argument("--cornac-rounds", type=int, default=3)
    options = parser.parse_args()
    texts = {row["item_id"]: row["description"] for row in read(options.data_dir / "items.csv")}
    pairs = [(row["user_id"], row["item_id"]) for row in read(options.data_dir / "train.csv")]

    with threadpool_limits(1):
        figures = time_ours(pairs, texts, options.topics)
        cornac = time_cornac(pairs, texts, options.topics, options.cornac_rounds)
    figures |= {
        "cornac_round": cornac,
        "round_speed_up": cornac / figures["round"],
        "whole_fit_in_cornac_rounds": figures["whole_fit"] / cornac,
    }
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}, indent=2))


if __name__ == "__main__":
    main()
