"""A seeded, generated city: places in four domains, people, and their ratings. None of it is real."""

from cdgrs.client import QueryOptions
from cdgrs_cli.city.generator import DOMAINS, City, generate_city
from cdgrs_cli.city.loading import load_city
from cdgrs_cli.city.people import FRIENDS, GROUP_ID, HOTEL_GUEST
from cdgrs_cli.city.plan import CENTRE

DINNER: QueryOptions = {"near": CENTRE, "within_km": 2, "open_at": "Friday 23:30"}
"""The friends' question. Their profiles add a budget and a diet."""

__all__ = [
    "CENTRE",
    "DINNER",
    "DOMAINS",
    "FRIENDS",
    "GROUP_ID",
    "HOTEL_GUEST",
    "City",
    "generate_city",
    "load_city",
]
