"""Which column holds which field."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from cdgrs.checks import quote

_THINGS = "item|place|movie|product|restaurant|hotel|shop|attraction|business|venue|poi|book|article"
_PEOPLE = "user|customer|member|person|reviewer|rater|guest|respondent"
_CLOSED = "(permanently|temporarily)?closed(permanently|temporarily)?"
_STATUS = "(business|operating|listing)?status"
_INSIDE = "(location|position|coordinates|geo|geometrylocation|home)?"
_VOTES = "ratings?|reviews?|votes?"
_SHOWN = "(is)?(active|visible|enabled)|is(open|available|published|listed|shown)"

SPELLINGS = {
    "domain": "domainname",
    "user_id": f"uid|username|yourname|(id)?({_PEOPLE})(id)?",
    "item_id": f"iid|asin|isbn|sku|(id)?({_THINGS})(id)?",
    "rating": "ratings|score|stars?|rate|overall|starrating|bookrating",
    "rating_count": f"(user|total)?({_VOTES})(count|total|number)|votes|reviews"
    f"|(n|no|num|number|count|total)(of)?({_VOTES})",
    "brand": "(brand|chain)(name|namesprimary)?",
    "timestamp": "time|date|datetime|ts|created|(created|rated|visited)at|unix(review)?time",
    "member_ids": f"members|userids|users|(id)?({_PEOPLE})(id)?",
    "truster_id": "(truster|trustor|follower|from|source|src|user)(user)?(id)?|(user|friend)(id)?[1a]",
    "trustee_id": "(trustee|trusted|followee|followed|following|friend|to|target|dst)(user)?(id)?"
    "|(user|friend)(id)?[2b]",
    "weight": "trust(value|weight|level|score)?|strength|value",
    "group_id": "group",
    "query_id": "query|qid|id",
    "name": "title|label|(full|display|item|place|restaurant|hotel|location)name|namesprimary|movietitle",
    "description": "desc|text|summary|about|overview|abstract",
    "tags": "tag|genres?|category|categories|cuisine(s|style|type)?|labels|keywords",
    "latitude": f"{_INSIDE}lat(itude)?",
    "longitude": f"{_INSIDE}(lon|lng|long|longitude)",
    "position": "(location)?coord(inate)?s|lat(long?|lng)|(long?|lng)lat|home|geometry|wkt",
    "price": r"(av\w+|approx\w*|mean|typical|meal)?(price|cost)(level|range|tier|(for|per)\w+|usd|eur|gbp)?",
    "hours": "open(ing)?hours",
    "time_zone": "tz|zone",
    "hidden": f"(is)?(hidden|hide|archived|disabled|inactive|{_CLOSED})|{_SHOWN}",
    "deleted": "isdeleted|(is)?removed",
    "birth_year": "yearofbirth|born",
    "gender": "sex",
    "locality": "homelocality|city|hometown",
    "liked_tags": "likes|interests",
    "disliked_tags": "dislikes",
    "required_tags": "requires|needs",
}
"""A pattern for the other names of each field, as `simplify` leaves them."""

_OUTSIDE_RATINGS = (
    "(aggregate|avg|average|mean|overall|user|guest|google|yelp|tripadvisor)(review|user)?ratings?(value)?"
    "|ratingvalue|(avg|average)?reviews?(score|rating)|reviewscoresrating|(avg|average|total)score|voteaverage",
    "ratings",
)
"""The names of an item's `rating`, the surest first."""
_BESIDE_A_COUNT = "stars?|starrating|rate|score"
"""Without a count of votes these may as well be a hotel's class, its price, or anything."""
_PRICE_LEVEL = ".*(level|range|tier)"
_STRUCTURED = ("tags", "position", "attributes", "hours")
_LONGEST_HEADER = 200
_DECORATION = re.compile(r"(?<=.)[(\[].*[)\]]\W*$|:\s*(token|float|int|str|string|double)(_seq)?$|[\W_]")


@dataclass(frozen=True)
class Layout:
    """The fields of one kind of table."""

    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    key: str = ""
    """The field that a column called `id` holds."""
    usual: tuple[str, ...] = ()
    """The fields that tend to follow the required ones in a file without a header."""

    @property
    def fields(self) -> tuple[str, ...]:
        return self.required + self.optional


@lru_cache(4096)
def simplify(header: str) -> str:
    """Drop a header's letter case, spaces, punctuation, and any unit in brackets or type after a colon."""
    return _DECORATION.sub("", header[:_LONGEST_HEADER].casefold())


def means_shown(header: str) -> bool:
    """Say whether a column holds the opposite of `hidden`."""
    return bool(re.fullmatch(_SHOWN, simplify(header)))


def is_status(header: str) -> bool:
    """Say whether a column holds words such as `closed`, rather than yes or no."""
    return bool(re.fullmatch(_STATUS, simplify(header)))


def candidates(layout: Layout, header: Sequence[str], chosen: Mapping[str, str]) -> dict[str, list[int]]:
    """Return, for each field that the header has, the columns that may hold it.

    A column that the user chose comes before one with the field's own name, and that before
    other spellings.
    """
    names = list(map(simplify, header))

    def called(pattern: str) -> list[int]:
        fits = re.compile(pattern).fullmatch
        return [index for index, name in enumerate(names) if name and fits(name)]

    found = {
        field: [index for index, name in enumerate(header) if name == wanted] or called(simplify(wanted))
        for field, wanted in chosen.items()
        if wanted
    }
    # An item that has only a name takes it as its id, and keeps it.
    taken = {index for columns in found.values() for index in columns} - set(called("name|locationname"))
    for field in layout.fields:
        if field not in chosen:
            # `hotels.budget` may also be written `budget_hotels`.
            own = called(f"{simplify(field)}|{simplify(''.join(reversed(field.rsplit('.', 1))))}")
            others = called(SPELLINGS.get(field, "") + ("|id" if field == layout.key else ""))
            found[field] = [i for i in own if i not in taken] or [i for i in others if i not in taken]
    if "hidden" not in chosen and found.get("hidden") == []:
        found["hidden"] = [index for index in called(_STATUS) if index not in taken][:1]
    if "rating_count" in layout.fields and "rating" not in chosen:
        patterns = ("rating", *_OUTSIDE_RATINGS, *[_BESIDE_A_COUNT] * bool(found.get("rating_count")))
        free = ([index for index in called(pattern) if index not in taken] for pattern in patterns)
        found["rating"] = next(filter(None, free), [])
    # A level such as 1 to 4 is the price only where no other column may hold an amount.
    if "price" not in chosen and set(found.get("price", ())) & set(called(_PRICE_LEVEL)):
        found["price"] = called(r".*(price|cost|bill|spend|tariff|nightlyrate|roomrate).*")
    return {field: columns for field, columns in found.items() if columns}


def settle(layout: Layout, header: Sequence[str], chosen: Mapping[str, str], flat: bool) -> dict[str, int]:
    """Return each field's column, or raise ValueError with the option that would tell.

    A flat file, which is text or a workbook, may lack a header. The others may hold objects.
    """
    found = candidates(layout, header, chosen)
    listing = ", ".join(quote(name) for name in header[:30] if name)
    for field, wanted in chosen.items():
        if wanted and field not in found:
            raise ValueError(f"there is no column {quote(wanted)}, only {listing}")
    if missing := [field for field in layout.required if field not in found]:
        ways = _ways_to_name(layout, header, missing, bool(found)) if flat else [_choices(missing)]
        raise ValueError(f"no column for {' or '.join(missing)} among {listing}; give {' or '.join(ways)}")
    for field, columns in found.items():
        rivals = [header[index] for index in columns]
        parts = [name for name in header if re.match(rf"{re.escape(rivals[0])}\.\D", name)]
        if parts and not flat and field not in chosen and not field.endswith(_STRUCTURED):
            raise ValueError(
                f"{quote(rivals[0])} holds objects; name a part, as in --column {field}={parts[0]}"
            )
        if len(rivals) > 1:
            way = f"choose with --column {field}=HEADER" if len(set(rivals)) > 1 else "rename one"
            raise ValueError(f"{field} may be the column {' or '.join(map(quote, rivals))}; {way}")
    return {field: columns[0] for field, columns in found.items()}


def _choices(fields: list[str]) -> str:
    return " ".join(f"--column {field}=HEADER" for field in fields)


def _ways_to_name(layout: Layout, header: Sequence[str], missing: list[str], any_found: bool) -> list[str]:
    """Return the options that can find the missing fields of text or a workbook."""
    ways = [_choices(missing)]
    if "rating" in layout.required and "item_id" in missing:
        ways.append(f"--grid{' --column user_id=HEADER' * ('user_id' in missing)} if each item has a column")
    if not any_found:
        example = [*layout.required, *layout.usual, *"_" * len(header)][
            : max(len(header), len(layout.required))
        ]
        way = f"the order of the columns, if there is no header, as in --header {','.join(example)}"
        ways.insert(0 if any(name.isdigit() for name in header) else len(ways), way)
    return ways
