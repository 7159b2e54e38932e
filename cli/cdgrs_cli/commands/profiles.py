"""`cdgrs profiles`."""

from typing import Annotated

import typer

from cdgrs_cli.options import Json, Limit, PageToken, User, named_numbers, option, point
from cdgrs_cli.terminal import note_next_page, print_fields, print_json, report

app = typer.Typer(help="Read and change people's profiles.")


@app.command("set")
def set_(
    user: User,
    name: Annotated[str | None, option(metavar="TEXT", help="What to call them.")] = None,
    birth_year: Annotated[
        int | None, typer.Option(min=0, max=9999, metavar="YEAR", help="When they were born.")
    ] = None,
    gender: Annotated[str | None, option(metavar="TEXT", help="Free text.")] = None,
    companion: Annotated[
        str | None, option(metavar="TAG", help="Whom they go out with, such as family.")
    ] = None,
    locality: Annotated[str | None, option(metavar="TAG", help="The area where they live.")] = None,
    home: Annotated[str | None, option(metavar="LAT,LON", help="Where they live.")] = None,
    likes: Annotated[
        list[str] | None, option("--like", metavar="TAG", help="A liked tag. Repeatable.")
    ] = None,
    dislikes: Annotated[
        list[str] | None, option("--dislike", metavar="TAG", help="A disliked tag. Repeatable.")
    ] = None,
    needs: Annotated[
        list[str] | None, option("--require", metavar="TAG", help="A required tag. Repeatable.")
    ] = None,
    domain: Annotated[
        str | None, option("--domain", metavar="DOMAIN", help="The tags given hold only here.")
    ] = None,
    budgets: Annotated[
        list[str] | None, option("--budget", metavar="DOMAIN=PRICE", help="The highest price. Repeatable.")
    ] = None,
    replace: Annotated[bool, option("--replace", help="Drop whatever is not given.")] = False,
) -> None:
    """Make a profile, or change the given parts of one."""
    from grpc import StatusCode

    from cdgrs.client import CdgrsError, Client, Profile

    with Client() as client:
        try:
            profile = Profile(user_id=user) if replace else client.get_profile(user).profile
        except CdgrsError as error:
            if error.code != StatusCode.NOT_FOUND:
                raise
            profile = Profile(user_id=user)
        given = {
            "name": name,
            "birth_year": birth_year,
            "gender": gender,
            "companion": companion,
            "locality": locality,
        }
        for field, value in given.items():
            if value is not None:
                setattr(profile, field, value)
        if place := point("--home", home):
            profile.home.latitude, profile.home.longitude = place
        for field, tags in {"liked_tags": likes, "disliked_tags": dislikes, "required_tags": needs}.items():
            if tags:
                getattr(profile.domains[domain] if domain else profile, field)[:] = filter(None, tags)
        for budget_domain, budget in named_numbers("--budget", budgets).items():
            profile.domains[budget_domain].budget = budget
        client.put_profiles([profile])


@app.command()
def show(user: User, as_json: Json = False) -> None:
    """Show one profile."""
    from cdgrs.client import Client

    with Client() as client:
        found = client.get_profile(user)
    if as_json:
        print_json(found)
    else:
        print_fields(found.profile)


@app.command("list")
def list_(
    search: Annotated[str, option(metavar="TEXT", help="Only ids and names that contain this.")] = "",
    limit: Limit = 100,
    page_token: PageToken = "",
    as_json: Json = False,
) -> None:
    """List profiles by user id."""
    from cdgrs.client import Client

    with Client() as client:
        page = client.list_profiles(search=search, page_size=limit, page_token=page_token)
    rows = (
        (p.user_id, p.name, p.locality, *map("|".join, (p.liked_tags, p.disliked_tags, p.required_tags)))
        for p in page.profiles
    )
    report(page, as_json, ["user", "name", "locality", "likes", "dislikes", "requires"], rows)
    note_next_page(page.next_page_token)


@app.command()
def delete(user: User) -> None:
    """Remove a profile. The user's ratings stay."""
    from cdgrs.client import Client

    with Client() as client:
        client.delete_profile(user)
