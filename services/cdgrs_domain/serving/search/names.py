"""Finding an item by its name or brand, as someone would type it."""

from collections.abc import Iterator, Sized

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from cdgrs.tags import plain_tag
from cdgrs_domain.data import geography
from cdgrs_domain.data.text.index import TextIndex
from cdgrs_domain.data.text.runs import characters, runs
from cdgrs_domain.data.text.terms import squeezed
from cdgrs_domain.models.selection import best
from cdgrs_domain.serving.domain import Domain
from cdgrs_domain.serving.filters import Constraints
from cdgrs_domain.serving.search.spelling import forms
from cdgrs_domain.serving.search.words import in_all, rows_with_run

# The least letters for each guess. With fewer, too many names are as near.
_MISTYPED_NAME, _MISTYPED_WORD, _MISTYPED_BEGINNING, _TWICE_MISTYPED = 2, 4, 5, 8
_TRUSTED_LETTERS = 2  # of a name with two typos
# Nobody needs more to find a name, and each word or letter is another look-up.
_MOST_WORDS, _MOST_UNSPACED_LETTERS = 8, 24
_NO_ROWS = np.zeros(0, np.int32)


def find_by_name(domain: Domain, search: str, wanted: Constraints, size: int) -> np.ndarray:
    """Return rows by how well they match, then the nearest, the shortest name and the most liked first."""
    index, found = domain.catalogue.text_index, list[int]()
    index.catch_up()
    allowed, _ = domain.item_filter().apply(wanted, [])
    for rows in _by_fit(index, search, found):
        if len(rows := np.unique(rows[allowed[rows]])):
            keys = [-index.name_lengths[rows], *(key[rows] for key in domain.tie_breaks())]
            if wanted.near:
                keys.insert(0, geography.closeness(domain.catalogue.points[rows], wanted.near))
            found += rows[best(np.ones(len(rows), bool), keys, size - len(found))].tolist()
            allowed[rows] = False
            if len(found) == size:
                break
    return np.array(found, np.intp)


def _by_fit(index: TextIndex, search: str, found: Sized) -> Iterator[np.ndarray]:
    """Yield rows for each reading of a search, from the surest. Wild ones need nothing `found`."""
    names, name = index.names, squeezed(search)
    yield names.numbers([name])
    yield names.numbers(names.starting(name))
    by_word = _by_word(index, search, forgiving=False)
    yield in_all(by_word)
    typos = names.typos(name) if len(name) >= _MISTYPED_NAME else ()
    yield names.numbers(typos)
    if found:
        return
    yield in_all(_by_word(index, search, forgiving=True))
    if len(name) >= _MISTYPED_BEGINNING:
        yield names.numbers({other for typo in typos for other in names.starting(typo)})
    if len(name) >= _TWICE_MISTYPED:
        others = names.starting(name[:_TRUSTED_LETTERS])
        near = process.extract(name, others, scorer=OSA.distance, score_cutoff=2, limit=None)
        yield names.numbers(other for other, _, _ in near)
    if not found:  # "Restaurant Savoy" for "Savoy": the rarest word tells most.
        yield min(filter(len, by_word), key=len, default=_NO_ROWS)


def _by_word(index: TextIndex, search: str, forgiving: bool) -> list[np.ndarray]:
    """Return for each word the rows that have it in their name. The last may be unfinished."""
    parts, found = runs(search), []
    for unspaced, word in list(dict.fromkeys(parts))[:_MOST_WORDS]:
        if unspaced:
            found.append(rows_with_run(index, _beginning(unspaced), in_name=True))
            continue
        spellings = forms(plain := plain_tag(word))
        if word == parts[-1][1]:
            spellings.update(index.words.starting(plain))
        if forgiving and len(plain) >= _MISTYPED_WORD:
            spellings |= index.words.near(plain)
        found.append(index.rows(spellings, in_name=True))
    return found


def _beginning(run: str) -> str:
    return "".join(characters(run)[:_MOST_UNSPACED_LETTERS])
