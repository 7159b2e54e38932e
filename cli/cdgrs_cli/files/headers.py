"""Which column holds which field."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cdgrs.checks import quote

_THINGS = "item place movie product restaurant hotel shop attraction business venue poi book article"
_PEOPLE = "user customer member person reviewer rater guest"


def _ids(nouns: str) -> str:
    return " ".join(f"{noun} {noun}id id{noun}" for noun in nouns.split())


SPELLINGS = {
    "domain": "domainname",
    "user_id": f"uid username {_ids(_PEOPLE)}",
    "item_id": f"iid asin isbn sku {_ids(_THINGS)}",
    "rating": "ratings score stars star rate overall starrating bookrating",
    "timestamp": "time date datetime ts created createdat ratedat visitedat unixtime unixreviewtime",
    "member_ids": f"members memberid userids users {_ids(_PEOPLE)}",
    "group_id": "group",
    "query_id": "query qid id",
    "name": "title label fullname displayname itemname placename restaurantname hotelname",
    "description": "desc text summary about overview abstract",
    "tags": "tag genres genre categories category cuisine cuisines labels keywords",
    "latitude": "lat homelatitude",
    "longitude": "lon lng long homelongitude",
    "position": "coordinates latlon latlng home",
    "price": "cost pricelevel pricerange averageprice",
    "hours": "openinghours openhours",
    "time_zone": "tz zone",
    "birth_year": "yearofbirth born",
    "gender": "sex",
    "locality": "homelocality city hometown",
    "liked_tags": "likes interests",
    "required_tags": "requires needs",
}
"""Other names of each field, as `simplify` leaves them."""


@dataclass(frozen=True)
class Layout:
    """The fields of one kind of table."""

    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    key: str = ""
    """The field that a column called `id` holds."""

    @property
    def fields(self) -> tuple[str, ...]:
        return self.required + self.optional


def simplify(header: str) -> str:
    """Drop a header's letter case, spaces, punctuation and any unit in brackets."""
    return re.sub(r"(?<=.)[(\[].*[)\]]\W*$|[\W_]", "", header.casefold())


def candidates(layout: Layout, header: Sequence[str], chosen: Mapping[str, str]) -> dict[str, list[int]]:
    """Return, for each field that the header has, the columns that may hold it.

    A column that the user chose comes before one with the field's own name, and that before
    other spellings.
    """
    names = list(map(simplify, header))

    def called(*spellings: str) -> list[int]:
        return [index for index, name in enumerate(names) if name in spellings and name]

    found = {
        field: [index for index, name in enumerate(header) if name == wanted] or called(simplify(wanted))
        for field, wanted in chosen.items()
        if wanted
    }
    taken = {index for columns in found.values() for index in columns}
    for field in layout.fields:
        if field not in chosen:
            # `hotels.budget` may also be written `budget_hotels`.
            own = called(simplify(field), simplify("".join(reversed(field.rsplit(".", 1)))))
            others = called(*SPELLINGS.get(field, "").split(), *(["id"] if field == layout.key else []))
            found[field] = [i for i in own if i not in taken] or [i for i in others if i not in taken]
    return {field: columns for field, columns in found.items() if columns}


def settle(layout: Layout, header: Sequence[str], chosen: Mapping[str, str]) -> dict[str, int]:
    """Return each field's column, or raise ValueError with the option that would tell."""
    found = candidates(layout, header, chosen)
    listing = ", ".join(quote(name) for name in header[:30] if name)
    for field, wanted in chosen.items():
        if wanted and field not in found:
            raise ValueError(f"there is no column {quote(wanted)}, only {listing}")
    for field in layout.required:
        if field not in found:
            hint = f"--column {field}=HEADER" if found else f"--header {','.join(layout.required)}"
            raise ValueError(f"no column for {field} among {listing}; name it with {hint}")
    for field, columns in found.items():
        if len(columns) > 1:
            rivals = " or ".join(quote(header[index]) for index in columns)
            raise ValueError(f"{field} may be the column {rivals}; choose with --column {field}=HEADER")
    return {field: columns[0] for field, columns in found.items()}
