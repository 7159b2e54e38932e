"""A generated town in which each person likes one cuisine, so that the right answers are obvious."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from cdgrs_domain.models.ctr import Corpus, fit_ctr, fit_lda

CUISINES = [
    ["sushi", "sashimi", "ramen", "miso", "tempura", "sake", "udon", "wasabi"],
    ["pizza", "pasta", "risotto", "gelato", "tiramisu", "espresso", "gnocchi", "pesto"],
    ["taco", "burrito", "salsa", "nachos", "tequila", "mole", "tortilla", "guacamole"],
    ["curry", "naan", "tandoori", "masala", "biryani", "lassi", "samosa", "dal"],
]


@pytest.fixture(scope="session")
def diners():
    """Item j serves, and user i likes, cuisine number j % 4 and i % 4. The last 8 items are unrated."""
    rng = np.random.default_rng(0)
    texts = ["the " + " ".join(rng.choice(CUISINES[item % 4], 6)) for item in range(88)]
    texts[5] = ""
    fits = np.arange(200)[:, None] % 4 == np.arange(88) % 4
    draw = rng.random(fits.shape)
    ratings = np.where(fits, draw < 0.4, 0.25 * (draw < 0.02)).astype(np.float32)
    ratings[:, 80:] = 0
    held_out = sparse.csr_array((fits & (draw > 0.9)).astype(np.float32))
    likes, corpus = sparse.csr_array(ratings), Corpus(texts)
    lda = fit_lda(corpus, 6)
    model = fit_ctr(likes, corpus, lda)
    return SimpleNamespace(
        cuisines=CUISINES, texts=texts, likes=likes, held_out=held_out, corpus=corpus, lda=lda, model=model
    )
