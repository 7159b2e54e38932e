"""What goes on a page: the strategy's choice, then chains' further branches, then vetoed items."""

import numpy as np

from cdgrs_domain.serving.chains import ChainLimit, Choose
from cdgrs_domain.serving.groups.scored_group import Choice


def fill_page(
    choose: Choose, allowed: np.ndarray, vetoed: np.ndarray, limit: ChainLimit | None, size: int
) -> Choice:
    """Return `size` of the allowed items, or all of them. Each part is reached only if the page is short."""
    welcome, left = allowed > vetoed, allowed.copy()
    parts = [(limit.within, welcome), (limit.beyond, welcome)] if limit else [(choose, welcome)]
    page = Choice(np.zeros(0, np.intp), np.zeros(0, np.float32))
    for list_of, items in (*parts, (choose, vetoed)):
        if len(page.items) < size and (candidates := items & left).any():
            part = list_of(candidates, size - len(page.items))
            left[part.items] = False
            page = Choice(*map(np.concatenate, zip(page, part, strict=True)))
    return page
