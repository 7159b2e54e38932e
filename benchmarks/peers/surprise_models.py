"""Surprise's rating predictors, one for each domain.

python -m benchmarks.peers.surprise_models knn|baseline|svd TRAIN.csv PAIRS.csv OUT.csv
"""

import sys
from pathlib import Path

import pandas as pd
from surprise import SVD, BaselineOnly, Dataset, KNNWithMeans, Reader

MODELS = {
    "knn": lambda: KNNWithMeans(sim_options={"name": "pearson"}, verbose=False),
    "baseline": lambda: BaselineOnly(bsl_options={"reg_i": 3, "reg_u": 7}, verbose=False),
    "svd": lambda: SVD(n_factors=10, reg_all=0.05, lr_all=0.01, random_state=0),
}


def predict(model_name: str, train: Path, pairs: Path, output: Path) -> None:
    ratings, asked = pd.read_csv(train), pd.read_csv(pairs)
    for domain, rows in asked.groupby("domain"):
        known = ratings.loc[ratings.domain == domain, ["user_id", "item_id", "rating"]]
        model = MODELS[model_name]()
        model.fit(Dataset.load_from_df(known, Reader(rating_scale=(1, 5))).build_full_trainset())
        estimates = [model.predict(*pair).est for pair in zip(rows.user_id, rows.item_id, strict=True)]
        asked.loc[rows.index, "prediction"] = estimates
    asked.to_csv(output, index=False)


if __name__ == "__main__":
    predict(sys.argv[1], *map(Path, sys.argv[2:]))
