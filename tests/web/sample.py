"""A small generated city, and three islands around longitude 180 whose texts look like markup."""

from cdgrs.client import Item, Position, Profile
from cdgrs_cli.city import generate_city, load_city

MARKUP = "<script>document.title='run'</script><img src=x onerror=alert(1)>"
MARKUP_USER = "<b>\"id'</b>"
LONG_WORD = "W" * 90

# At latitude 60 a degree of longitude is half a degree of latitude, so the corner's two sides are equal.
ISLANDS = {"corner": (60, 179.99), "east": (60, -179.99), "north": (60.01, 179.99)}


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
    client.put_profiles([Profile(user_id=MARKUP_USER, name=text)])
    client.put_group("with-markup", [MARKUP_USER, "ben"], name=text)
    client.refresh()
