"""What goes on a page: the strategy's choice, then chains' further branches, then vetoed items."""

from collections.abc import Iterable

import numpy as np

from cdgrs_domain.serving.chains import ChainLimit, Choose
from cdgrs_domain.serving.groups.scored_group import Choice
from cdgrs_domain.serving.search.matches import Matches


def fill_page(
    choose: Choose,
    limit: ChainLimit | None,
    matches: Matches | None,
    allowed: np.ndarray,
    vetoed: np.ndarray,
    size: int,
) -> Choice:
    """Return `size` of the allowed items, or all of them. Each part is reached only if the page is short.

    With a search, each part has the best matches first, and further branches that match go before the items
    that do not.
    """
    page, left = Choice(np.zeros(0, np.intp), np.zeros(0, np.float32)), allowed.copy()

    def add(list_of: Choose, items: np.ndarray) -> None:
        nonlocal page
        if len(page.items) == size or not (items := items & left).any():
            return
        levels: Iterable[np.ndarray] = matches.best_first(items) if matches else [items]
        for level in levels:
            part = list_of(level, size - len(page.items))
            left[part.items] = False
            page = Choice(*map(np.concatenate, zip(page, part, strict=True)))
            if len(page.items) == size:
                return

    welcome = allowed > vetoed
    for items in (welcome & (matches.levels > 0), welcome) if matches else (welcome,):
        if limit:
            add(lambda level, k: limit.within(level, k, page.items), items)
            add(limit.beyond, items)
        else:
            add(choose, items)
    add(choose, vetoed)
    return page
