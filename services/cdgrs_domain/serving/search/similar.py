"""The items that are most like one item, among those that meet some constraints."""

import numpy as np

from cdgrs_domain.data import geography
from cdgrs_domain.data.text.index import Entry
from cdgrs_domain.models.selection import best
from cdgrs_domain.serving.chains import MOST_BRANCHES
from cdgrs_domain.serving.domain import Domain
from cdgrs_domain.serving.filters import Constraints
from cdgrs_domain.serving.groups.scored_group import Choice

_MOST_WORDS = 50  # An item's rarest words stand for a long text.
_TAGS_SHARE = 2 / 3  # for an item that has neither ratings nor a description: its name says little


def find_similar(domain: Domain, row: int, wanted: Constraints, size: int) -> Choice:
    """Return rows with their similarity. Among equals the nearest comes first."""
    catalogue, similarities = domain.catalogue, _similarities(domain, row).clip(0, 1).round(5)
    allowed = domain.item_filter().apply(wanted, [])[0] & (similarities > 0)
    allowed[row] = False
    rows = np.flatnonzero(allowed)
    keys = [similarities[rows], *(key[rows] for key in domain.tie_breaks())]
    position = catalogue.details[row].position if row in catalogue.details else None
    if origins := wanted.near or (position and [(position[0], position[1])]):
        keys.insert(1, geography.closeness(catalogue.points[rows], origins))
    limited = not (wanted.shortlist or wanted.all_branches)
    rows = rows[_few_branches(catalogue.chain_of[rows] * limited, keys, size)]
    return Choice(rows, similarities[rows])


def _similarities(domain: Domain, row: int) -> np.ndarray:
    """Go by the fit's topics, words and ratings, or by words alone while the fit does not know the item."""
    loaded, details = domain.view().loaded, domain.catalogue.details.get(row)
    found = loaded.space.similarities(row, len(domain.catalogue)) if loaded else None
    is_rated = domain.ratings.matrix.by_item.length[row] > 0
    is_bare = details is not None and not details.description and not is_rated
    if found is None or is_bare or not (found > 0).any():
        found = _by_words(domain, row)
    if details and details.tags and is_bare:
        return _TAGS_SHARE * _by_tags(domain, row) + (1 - _TAGS_SHARE) * found
    return found


def _by_words(domain: Domain, row: int) -> np.ndarray:
    """Return the share of the item's words that each has, by their idf, and less for a longer text."""
    index, n_items = domain.catalogue.text_index, len(domain.catalogue)
    index.catch_up()
    entry, shared = Entry.of(domain.catalogue.details.get(row)), np.zeros(n_items, np.float32)
    words = sorted(word for word in entry.name_words | entry.other_words if index.words.count(word) > 1)
    for word in sorted(words, key=index.words.count)[:_MOST_WORDS]:
        shared[index.rows([word])] += _idf(index.words.count(word), len(domain.catalogue.details))
    if len(rows := np.flatnonzero(shared)):
        shared[rows] *= np.sqrt(np.minimum(index.word_counts[row] / index.word_counts[rows], 1)) / shared[row]
    return shared


def _by_tags(domain: Domain, row: int) -> np.ndarray:
    """Return the cosine of the items' tags, weighted by their idf."""
    state = domain.view().state
    tags, squares = state.traits.tags, _idf(state.tag_sizes.clip(1), len(domain.catalogue.details)) ** 2
    own = tags[[row]].toarray()[0] * squares
    return (tags @ own / np.sqrt((tags @ squares).clip(1e-9) * own.sum())).astype(np.float32)


def _idf(having: np.ndarray | int, n_items: int) -> np.ndarray:
    return np.log(1 + n_items / np.asarray(having))


def _few_branches(chains: np.ndarray, keys: list[np.ndarray], size: int) -> np.ndarray:
    """Return the best places, with a chain's further branches only where nothing else is left."""
    within = np.ones(len(chains), bool)
    while True:
        places = best(within, keys, size)
        numbers, counts = np.unique(chains[places], return_counts=True)
        if not len(crowded := numbers[(counts > MOST_BRANCHES) & (numbers > 0)]):
            break
        within[np.isin(chains, crowded)] = False
        for chain in crowded.tolist():
            within[places[chains[places] == chain][:MOST_BRANCHES]] = True
    if len(places) == size:
        return places
    return np.concatenate([places, best(~within, keys, size - len(places))])
