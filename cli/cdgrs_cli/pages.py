"""Reading a listing to its end."""

from collections.abc import Callable, Iterator
from typing import Any

from cdgrs import limits


def pages(list_page: Callable[..., Any]) -> Iterator[Any]:
    token = ""
    while True:
        page = list_page(page_size=limits.PAGE_SIZE, page_token=token)
        yield page
        if not (token := page.next_page_token):
            return


def all_pages(list_page: Callable[..., Any]) -> Any:
    """Return one response with the rows of every page."""
    whole, *rest = pages(list_page)
    for page in rest:
        whole.MergeFrom(page)
    whole.next_page_token = ""
    return whole
