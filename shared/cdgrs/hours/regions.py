"""A place's time zone and country, and that country's public holidays."""

from datetime import date
from functools import cache, lru_cache
from importlib.resources import files
from zoneinfo import available_timezones


def is_zone(name: str) -> bool:
    """Say whether a name is an IANA time zone."""
    return name in _zones()


def zone_at(latitude: float, longitude: float) -> str | None:
    from tzfpy import get_tz  # Its map takes memory that most processes never need.

    found = get_tz(longitude, latitude)
    return found if is_zone(found) else None


def country_at(latitude: float, longitude: float) -> str | None:
    zone = zone_at(latitude, longitude)
    # The north of Vietnam has no zone of its own. It lies east and north-east of all of Thailand.
    if zone == "Asia/Bangkok" and (longitude > 105.65 or (longitude > 102 and latitude > 18.5)):
        return "VN"
    return country_of(zone)


def country_of(zone: str | None) -> str | None:
    """Return the ISO code of the country that a zone is named after. UTC and the like have none."""
    return _countries().get(zone or "")


def is_public_holiday(day: date, country: str | None) -> bool | None:
    """It is unknown without the country's calendar, and on a holiday of only some of its regions."""
    national, regional = _holidays(country, day.year) if country else ((), ())
    if day in national:
        return True
    return None if not national or day in regional else False


@lru_cache(maxsize=2**10)
def _holidays(country: str, year: int) -> tuple[frozenset[date], frozenset[date]]:
    from holidays import country_holidays  # Only a domain with hours that name holidays needs it.

    try:
        national = country_holidays(country, years=year)
    except NotImplementedError:
        return frozenset(), frozenset()
    regions = (country_holidays(country, region, year) for region in national.subdivisions)
    return frozenset(national), frozenset().union(*regions)


@cache
def _zones() -> set[str]:
    return available_timezones() - {"localtime"}


@cache
def _countries() -> dict[str, str]:
    """Return each zone's country, also under older names such as Asia/Calcutta."""
    table, source = (
        files("tzdata.zoneinfo").joinpath(name).read_text("utf-8").splitlines()
        for name in ("zone.tab", "tzdata.zi")
    )
    rows = (line.split("\t") for line in table if not line.startswith("#"))
    countries = {zone: country for country, _, zone, *_ in rows}
    links = (line.split()[1:] for line in source if line.startswith("L "))
    return {old: countries[new] for new, old in links if new in countries and "/" in old} | countries
