"""A small generated city, three islands around longitude 180 whose texts look like markup, and a market."""

from datetime import UTC, datetime

from cdgrs.client import DomainPreferences, Item, Position, Profile
from cdgrs_cli.city import generate_city, load_city

MARKUP = "<script>document.title='run'</script><img src=x onerror=alert(1)>"
MARKUP_USER = "<b>\"id'</b>"
LONG_WORD = "W" * 90

# At latitude 60 a degree of longitude is half a degree of latitude, so the corner's two sides are equal.
ISLANDS = {"corner": (60, 179.99), "east": (60, -179.99), "north": (60.01, 179.99)}

MARKET = (60.17, 24.94)
STALLS = {  # name: tags, price, hours
    "Falafel Cart": (["vegan", "falafel"], 6, "10:00-22:00"),
    "Green Bowl": (["vegan", "salad"], 14, "10:00-22:00"),
    "Sausage Stand": (["grill"], 5, "10:00-22:00"),
    "Steak Shack": (["grill"], 30, "10:00-22:00"),
    "Fish Hut": (["fish"], 18, "10:00-23:30"),
    "Vegan Palace": (["vegan"], 40, "10:00-23:30"),
}
PEOPLE = [
    Profile(user_id="vera", name="Vera", required_tags=["vegan"]),
    Profile(user_id="penny", name="Penny", domains={"stalls": DomainPreferences(budget=15)}),
    Profile(user_id="kim-1", name="Kim"),
    Profile(user_id="kim-2", name="Kim"),
]


def stalls():
    """They all stand on one spot, and have the ids that a map would give them."""
    position = Position(latitude=MARKET[0], longitude=MARKET[1])
    return [
        Item(item_id=f"node/{number}", name=name, tags=tags, price=price, hours=hours, position=position)
        for number, (name, (tags, price, hours)) in enumerate(STALLS.items())
    ]


def populate(client):
    load_city(client, generate_city(3000, 0), ("restaurants", "hotels"))
    text = f"{MARKUP} {LONG_WORD}"
    islands = [
        Item(
            item_id=item_id,
            name=text,
            description=text,
            tags=[MARKUP, LONG_WORD],
            position=Position(latitude=latitude, longitude=longitude),
        )
        for item_id, (latitude, longitude) in ISLANDS.items()
    ]
    client.put_items("islands", [*islands, Item(item_id='no "position"')])
    client.put_ratings("islands", [("sailor", "corner", 9), ("sailor", "east", 4), ("diver", "north", 7)])
    client.put_items("stalls", stalls())
    client.put_ratings("stalls", [(str(number), "node/0", 4) for number in range(600)])
    client.put_profiles([Profile(user_id=MARKUP_USER, name=text), *PEOPLE])
    client.put_group("with-markup", [MARKUP_USER, "ben"], name=text)
    client.refresh()
    plan_once(client)


def plan_once(client):
    """The first plan may have to compile its search, which takes longer than a page is given."""
    client.plan(["kim-1"], start_time=datetime(2031, 6, 7, 9, tzinfo=UTC), stops=[("stalls", 60)] * 2)
