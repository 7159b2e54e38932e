"""The kinds of place in the city. Each domain has one for each taste, in the order of `TASTES`."""

from dataclasses import dataclass

TASTES = ("heritage", "luxury", "budget", "nightlife", "wellness", "family", "arts", "outdoors")

DAY = ("Mo-Su 09:00-18:00", "Tu-Su 10:00-17:30", "Mo-Sa 10:00-20:00")
MEALS = ("Mo-Su 12:00-15:00,19:00-23:00", "Mo-Su 11:00-22:00", "Su-Th 12:00-22:30; Fr,Sa 12:00-00:30")
LATE = ("Mo-Su 18:00-02:00", "Tu-Th 17:00-24:00; Fr 18:00-03:00; Sa 12:00-23:00", "Mo-Su 11:00-01:00")
ALWAYS = ("24/7",)


@dataclass(frozen=True)
class Kind:
    """What places of one kind are called, are known for, cost and when they open."""

    nouns: str
    features: str
    price: float
    hours: tuple[str, ...]


# Nouns and features are separated by commas.
KINDS = {
    "restaurants": (
        Kind(
            "Dawat, Tandoor, Biryani House",
            "saffron biryani, tandoori kebabs, mughlai korma, royal thali, ancestral recipes, "
            "copper handi, sheermal bread, kulfi, slow dum cooking",
            700,
            MEALS,
        ),
        Kind(
            "Brasserie, Dining Room, Atelier",
            "tasting menus, sommelier pairings, truffle risotto, champagne, souffle, "
            "white linen, caviar, vintage wines, french patisserie",
            2400,
            MEALS,
        ),
        Kind(
            "Dhaba, Chaat Corner, Canteen",
            "spicy chaat, samosas, cutting chai, kathi rolls, steamed momos, "
            "cheap refills, jalebis, stuffed parathas, quick counter service",
            180,
            MEALS + LATE,
        ),
        Kind(
            "Taproom, Lounge, Bar",
            "craft beer, cocktails, resident DJs, nachos, karaoke, rooftop dancing, "
            "happy hours, neon booths, tequila",
            1100,
            LATE,
        ),
        Kind(
            "Greens, Salad Bar, Juicery",
            "organic salads, quinoa bowls, smoothies, tofu, millet, kombucha, "
            "sprouts, herbal infusions, avocado",
            550,
            MEALS,
        ),
        Kind(
            "Pizzeria, Diner, Trattoria",
            "pizza, pasta, sundaes, kids' portions, birthday parties, milkshakes, "
            "high chairs, waffles, sharing platters",
            500,
            MEALS,
        ),
        Kind(
            "Cafe, Roastery, Book Cafe",
            "espresso, poetry readings, sourdough, vinyl records, bookshelves, "
            "croissants, sketching tables, cheesecake, acoustic sets",
            400,
            DAY + LATE[2:],
        ),
        Kind(
            "Grill, Smokehouse, Garden Kitchen",
            "charcoal barbecue, campfire seating, grilled corn, picnic lawns, river trout, "
            "smoked paneer, orchard cider, lanterns, skewers",
            850,
            MEALS,
        ),
    ),
    "hotels": (
        Kind(
            "Haveli, Mansion",
            "courtyards, frescoes, antique beds, carved arches, old portraits",
            5000,
            ALWAYS,
        ),
        Kind(
            "Palace, Grand", "butlers, marble suites, limousines, a concierge, infinity pools", 15000, ALWAYS
        ),
        Kind("Hostel, Inn", "bunks, lockers, shared kitchens, laundry, backpacker rates", 700, ALWAYS),
        Kind(
            "Club Hotel, Social", "a nightclub, pool parties, late checkout, minibars, a skybar", 4500, ALWAYS
        ),
        Kind("Retreat, Ashram", "yoga, ayurveda, meditation, massages, silent mornings", 6000, ALWAYS),
        Kind(
            "Resort, Residency", "cots, a playroom, water slides, babysitters, connecting rooms", 4000, ALWAYS
        ),
        Kind(
            "Loft, Art House",
            "murals, designer furniture, a library, sculptures, artist studios",
            5500,
            ALWAYS,
        ),
        Kind("Camp, Lodge", "tents, bonfires, trekking guides, bicycles, stargazing", 2500, ALWAYS),
    ),
    "shopping": (
        Kind("Emporium, Handloom", "silk saris, brassware, pashmina, block prints, attar", 2000, DAY),
        Kind("Boutique, Jewellers", "diamonds, couture, watches, perfume, personal shoppers", 12000, DAY),
        Kind("Bazaar, Outlet", "bargains, surplus denim, trinkets, haggling, wholesale lots", 300, DAY),
        Kind("Night Market, Wardrobe", "sequins, sneakers, speakers, glitter, party dresses", 1500, LATE),
        Kind("Apothecary, Organics", "essential oils, incense, soaps, yoga mats, herbs", 800, DAY),
        Kind("Toy Shop, Mall", "toys, puzzles, prams, school bags, board games", 900, DAY),
        Kind("Bookshop, Print Room", "novels, posters, ceramics, stationery, rare editions", 600, DAY),
        Kind("Outfitters, Cycles", "rucksacks, boots, ropes, helmets, binoculars", 3000, DAY),
    ),
    "attractions": (
        Kind("Fort, Tomb, Stepwell", "sandstone ramparts, domes, inscriptions, dynasties, ruins", 50, DAY),
        Kind("Golf Club, Polo Ground", "fairways, polo matches, a clubhouse, high tea, caddies", 3000, DAY),
        Kind("Promenade, Maidan", "free entry, buskers, kite flying, hawkers, benches", 10, ALWAYS),
        Kind("Arena, Comedy Club", "concerts, lasers, comedians, festivals, dance floors", 900, LATE),
        Kind("Baths, Sanctuary", "hot springs, chanting, steam rooms, lotus ponds, calm", 400, DAY),
        Kind("Zoo, Funfair", "rides, puppets, a toy train, animals, candyfloss", 300, DAY),
        Kind("Gallery, Theatre", "paintings, plays, installations, photography, workshops", 200, DAY),
        Kind("Trail, Wetlands", "hiking, birdwatching, kayaks, viewpoints, boulders", 100, DAY),
    ),
}

# Tags that places of any kind may have, with the share that do.
AMENITIES = {
    "restaurants": {"vegetarian": 0.45, "vegan": 0.12, "halal": 0.2, "step-free": 0.4, "terrace": 0.2},
    "hotels": {"breakfast": 0.6, "parking": 0.5, "step-free": 0.5, "pets": 0.15},
    "shopping": {"parking": 0.3, "step-free": 0.4},
    "attractions": {"guided": 0.4, "step-free": 0.5},
}
