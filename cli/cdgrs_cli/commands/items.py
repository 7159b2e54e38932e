"""`cdgrs items` and `cdgrs topics`."""

from typing import Annotated

import typer

from cdgrs_cli.conditions import ConditionOptions
from cdgrs_cli.options import (
    MOST_VOTES,
    Domain,
    ItemId,
    Json,
    Limit,
    PageToken,
    bounds,
    option,
    point,
    with_option_groups,
)
from cdgrs_cli.terminal import note, note_next_page, print_fields, print_json, report

app = typer.Typer(help="Read and change a domain's catalogue.")


@app.command()
def put(
    domain: Domain,
    item: ItemId,
    name: Annotated[str, option(metavar="TEXT", help="What to call it.")] = "",
    description: Annotated[str, option(metavar="TEXT", help="Free text.")] = "",
    tags: Annotated[list[str] | None, option("--tag", metavar="TAG", help="A label. Repeatable.")] = None,
    position: Annotated[str | None, option(metavar="LAT,LON", help="Where it is.")] = None,
    price: Annotated[float | None, option(metavar="NUMBER", help="In the unit of budgets.")] = None,
    hours: Annotated[str, option(metavar="TEXT", help="Such as 'Mo-Fr 09:00-17:00'.")] = "",
    time_zone: Annotated[str, option(metavar="ZONE", help="By default, the zone at its position.")] = "",
    brand: Annotated[str, option(metavar="TEXT", help="The chain that it is a branch of.")] = "",
    rating: Annotated[float | None, option(metavar="NUMBER", help="Its rating at an outside source.")] = None,
    rating_count: Annotated[
        int | None, typer.Option(min=0, max=MOST_VOTES, metavar="N", help="How many people gave that.")
    ] = None,
    rating_scale: Annotated[
        str | None, option(metavar="LOW:HIGH", help="That source's scale. By default, the domain's.")
    ] = None,
) -> None:
    """Store an item, replacing all details of the one with its id."""
    from cdgrs.client import Client, Item, Position, RatingScale

    place = point("--position", position)
    scale = bounds("--rating-scale", rating_scale)
    details = Item(
        item_id=item,
        name=name,
        description=description,
        tags=tags,
        price=price,
        hours=hours,
        time_zone=time_zone,
        brand=brand,
        rating=rating,
        rating_count=rating_count,
        rating_scale=RatingScale(low=scale[0], high=scale[1]) if scale else None,
        position=Position(latitude=place[0], longitude=place[1]) if place else None,
    )
    with Client() as client:
        client.put_items(domain, [details])


@app.command()
def show(domain: Domain, item: ItemId, as_json: Json = False) -> None:
    """Show an item and how it has been rated."""
    from cdgrs.client import Client

    with Client() as client:
        found = client.get_item(domain, item)
    if as_json:
        print_json(found)
    else:
        print_fields(found.item, found.stats)


@app.command("list")
def list_(domain: Domain, limit: Limit = 100, page_token: PageToken = "", as_json: Json = False) -> None:
    """List the catalogue by id."""
    from cdgrs.client import Client

    with Client() as client:
        page = client.list_items(domain, page_size=limit, page_token=page_token)
    rows = (
        (item.item_id, item.name, "yes" if item.hidden else "", "|".join(item.tags)) for item in page.items
    )
    report(page, as_json, ["item", "name", "hidden", "tags"], rows)
    note_next_page(page.next_page_token)


@app.command()
def hide(
    domain: Domain, item: ItemId, undo: Annotated[bool, option("--undo", help="Let it back in.")] = False
) -> None:
    """Keep an item out of every answer."""
    from cdgrs.client import Client

    with Client() as client:
        client.hide_item(domain, item, undo=undo)


@app.command()
def delete(domain: Domain, item: ItemId) -> None:
    """Drop an item's details and keep it out of answers. Its ratings stay."""
    from cdgrs.client import Client

    with Client() as client:
        client.delete_item(domain, item)


@app.command()
@with_option_groups
def similar(
    domain: Domain, item: ItemId, wanted: ConditionOptions, limit: Limit = 10, as_json: Json = False
) -> None:
    """List the items most like one item."""
    from cdgrs.client import Client
    from cdgrs_cli.answers import km_and_open

    with Client() as client:
        found = client.list_similar_items(domain, item, page_size=limit, **wanted.arguments())
    rows = ((near.item.item_id, near.item.name, near.similarity, *km_and_open(near)) for near in found.items)
    report(found, as_json, ["item", "name", "similarity", "km", "open"], rows)


@app.command()
@with_option_groups
def search(
    domain: Domain,
    words: Annotated[list[str], typer.Argument(metavar="TEXT", help="A name or its beginning.")],
    wanted: ConditionOptions,
    limit: Limit = 10,
    as_json: Json = False,
) -> None:
    """Find items by name. Letter case, accents and a typo do not matter."""
    from cdgrs.client import Client
    from cdgrs_cli.answers import km_and_open

    with Client() as client:
        found = client.search_items(domain, " ".join(words), page_size=limit, **wanted.arguments())
    rows = (
        (each.item.item_id, each.item.name, *km_and_open(each), "|".join(each.item.tags))
        for each in found.items
    )
    report(found, as_json, ["item", "name", "km", "open", "tags"], rows)
    if not found.items:
        note("no item has such a name")


@app.command("tags")
def tags_(
    domain: Domain,
    prefix: Annotated[str, option(metavar="TEXT", help="Only tags with a word that begins so.")] = "",
    limit: Limit = 100,
    page_token: PageToken = "",
    as_json: Json = False,
) -> None:
    """List the tags in use, with how many items have each."""
    from cdgrs.client import Client

    with Client() as client:
        page = client.list_tags(domain, prefix=prefix, page_size=limit, page_token=page_token)
    report(page, as_json, ["tag", "items"], ((each.tag, each.count) for each in page.tags))
    note_next_page(page.next_page_token)


def topics(
    domain: Domain,
    item: Annotated[
        str | None, option("--item", metavar="ITEM", help="Only this item's main topics.")
    ] = None,
    user: Annotated[
        str | None, option("--user", metavar="USER", help="Only this user's main topics.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List the topics of a domain, an item or a user's taste."""
    from cdgrs.client import Client

    if item and user:
        raise typer.BadParameter("give --item or --user, not both")
    with Client() as client:
        whole_domain = item is None and user is None
        found = (
            client.list_topics(domain)
            if whole_domain
            else client.get_topic_mix(domain, item_id=item, user_id=user)
        )
    rows = ((topic.topic_id, topic.weight, " ".join(topic.words)) for topic in found.topics)
    report(found, as_json, ["topic", "weight", "words"], rows)
