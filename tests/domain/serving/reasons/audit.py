"""Each sentence that a reason may be, and what it takes to be true. It shares no code with the source."""

import math
import re
from functools import cache

from cdgrs.v1.ranking_pb2 import ReasonKind

SENTENCES = []
WHO = r"(?P<who>[Yy]ou|(?:[Oo]ne|[Bb]oth|[Aa]ll|\d+|some) of you)"
DID = r"(?P<did>Liked|Visited|Liked or visited)"
VERB = r"(?P<verb>likes?|ha(?:s|ve) visited|ha(?:s|ve) rated|visited together)"
PLACE = rf"(?:“(?P<name>.+)”, which|a place that) {WHO} {VERB}"
WITHIN = r"Within (?P<far>[\d.]+ k?m) of"


def says(kinds, pattern):
    def register(check):
        SENTENCES.append((kinds.split(), re.compile(pattern), check))
        return check

    return register


def kind_of(reason):
    return ReasonKind.Name(reason.kind).removeprefix("REASON_KIND_").lower()


def km(one, other):
    north, south = math.radians(one.latitude), math.radians(other.latitude)
    east = math.radians(one.longitude - other.longitude)
    haversine = (
        math.sin((north - south) / 2) ** 2 + math.cos(north) * math.cos(south) * math.sin(east / 2) ** 2
    )
    return 2 * 6371 * math.asin(math.sqrt(haversine))


def in_km(far):
    number, unit = far.split()
    return float(number) / (1000 if unit == "m" else 1)


@cache
def history(town, user, verb):
    """Return the items of which a verb is true. A dislike is behind none."""
    only_visited = town.visited[user] - town.rated[user]
    if verb.lower().startswith("like"):
        return town.liked[user] | (only_visited if "visited" in verb else set())
    if "rated" in verb:
        return {item for item in town.rated[user] if town.ratings[user, item] > 2}
    return only_visited


class Audit:
    """One reason for one entry. `trusted(user)` gives those whom the cluster infers that a user trusts."""

    def __init__(self, town, trusted, members, entry, reason):
        self.town, self.trusted, self.members, self.entry, self.reason = town, trusted, members, entry, reason
        self.item = town.items[entry.item_id]
        self.others = set(town.users) - set(members)

    def run(self):
        """Return the name of the sentence, having checked it."""
        text = self.reason.text
        assert "~" not in str(self.reason)  # Every user's id has one.
        for kinds, pattern, check in SENTENCES:
            if kind_of(self.reason) in kinds and (match := pattern.fullmatch(text)):
                parts = match.groupdict()
                assert (parts.get("who", "").lower() == "you") >= (len(self.members) == 1 and "who" in parts)
                assert check(self, **parts), (self.members, self.entry.item_id, text)
                return check.__name__
        raise AssertionError(f"{kind_of(self.reason)} has no such sentence: {text}")

    def who_did(self, verb, among, item_id=None):
        return {user for user in among if (item_id or self.item.item_id) in history(self.town, user, verb)}

    def counts_members(self, who, count):
        size = len(self.members)
        word = who.split()[0].lower()
        return count == ({"you": 1, "one": 1, "both": 2, "all": size}.get(word) or int(word))

    def cites(self, name, verb):
        """Say whether the cited item has that name, and a member that relation to it."""
        other = self.town.items[self.reason.item_id]
        assert (name or "") == other.name and other.item_id != self.item.item_id
        if verb == "visited together":
            parties = (party for party, item in self.town.visits if item == other.item_id)
            return any(len(set(party) & set(self.members)) > 1 for party in parties)
        return self.who_did(verb, self.members, other.item_id)

    def places(self, user, verb):
        return [self.town.items[item] for item in history(self.town, user, verb) if item.startswith("eat")]

    def profiles(self):
        return [self.town.profiles[user] for user in self.members if user in self.town.profiles]


@says("popularity unexplained", r"Liked by (?P<likes>\d+) people(?:, and visited by (?P<visits>\d+) more)?")
def liked(audit, likes, visits):
    stars = [stars for (_, item), stars in audit.town.ratings.items() if item == audit.item.item_id]
    claimed = {"Liked": likes, "Visited": visits} if visits else {"Liked": likes}
    return sum(stars) >= 3 * len(stars) and all(
        len(audit.who_did(did, audit.town.users)) == int(count) and len(audit.who_did(did, audit.others)) >= 3
        for did, count in claimed.items()
    )


@says("popularity unexplained", r"Visited by (?P<least>at least )?(?P<count>\d+) people")
def visited(audit, least, count):
    visitors = {user for user in audit.town.users if audit.item.item_id in audit.town.visited[user]}
    is_right = len(visitors) >= int(count) if least else len(visitors) == int(count)
    return is_right and len(audit.who_did("Visited", audit.others)) >= 3


@says(
    "similar_users",
    rf"(?P<did>Liked|Visited) by people who (?:share favourites with|go to the same places as) {WHO}",
)
def kindred(audit, did, who):
    verb = did if did == "Liked" else "Liked or visited"
    fans = audit.who_did(verb, audit.others)
    return any(
        sum(
            any(place.item_id in history(audit.town, fan, verb) for place in audit.places(user, verb))
            for fan in fans
        )
        >= 3
        for user in audit.members
    )


@says("similar_items own_history", rf"(?P<did>Liked|Visited) by (?:fans of|people who also went to) {PLACE}")
def goes_with(audit, did, name, who, verb):
    did = did if did == "Liked" else "Liked or visited"
    both = audit.who_did(did, audit.who_did(did, audit.others), audit.reason.item_id)
    return audit.cites(name, verb) and len(both) >= 3


@says("trusted_users", rf"{DID} by people who tend to agree with {WHO}")
def trusted(audit, did, who):
    return any(len(audit.who_did(did, audit.trusted(user) & audit.others)) >= 3 for user in audit.members)


@says("trusted_users", rf"{DID} by people (?:whom|(?P<either>who are connected to)) {WHO}(?: follows?)?")
def friends(audit, did, either, who):
    edges = audit.town.trust | ({edge[::-1] for edge in audit.town.trust} if either else set())
    fans = audit.who_did(did, audit.others)
    return any(sum((user, fan) in edges for fan in fans) >= 3 for user in audit.members)


@says("other_domain", rf"{DID} by people who share (?:your taste in stay|a taste in stay with one of you)")
def kindred_elsewhere(audit, did):
    def stays(user):
        return any(item.startswith("stay") for item in audit.town.rated[user] | audit.town.visited[user])

    fans = audit.who_did(did, filter(stays, audit.others))
    return audit.reason.domain == "stay" and any(map(stays, audit.members)) and len(fans) >= 3


@says("nearby", rf"{WITHIN} {PLACE}")
def near_a_place(audit, far, name, who, verb):
    other = audit.town.items[audit.reason.item_id]
    return audit.cites(name, verb) and km(audit.item.position, other.position) <= in_km(far) <= 3


@says("nearby", rf"{WITHIN} somewhere that {WHO} ha(?:s|ve) been")
def near_an_area(audit, far, who):
    town = audit.town
    been = [town.items[item] for user in audit.members for item in town.rated[user] | town.visited[user]]
    return any(km(audit.item.position, place.position) <= in_km(far) <= 3 for place in been)


@says("nearby profile", rf"Near where {WHO} lives?")
def near_home(audit, who):
    return any(km(audit.item.position, profile.home) <= 3 for profile in audit.profiles())


@says("tags", rf"Tagged “(?P<tag>.+)”, as (?:is a place|are (?P<count>\d+) places) that {WHO} {VERB}")
def tagged(audit, tag, count, who, verb):
    def holds(user):
        rated = [item for item in audit.town.rated[user] if item.startswith("eat")]
        dislikes = sum(
            audit.town.ratings[user, item] <= 2 and tag in audit.town.items[item].tags for item in rated
        )
        return sum(tag in place.tags for place in audit.places(user, verb)) == int(count or 1) > dislikes

    return tag in audit.item.tags and audit.reason.words == [tag] and any(map(holds, audit.members))


@says("profile", rf"Tagged “(?P<tag>.+)”, which {WHO} likes?")
def in_a_profile(audit, tag, who):
    count = sum(tag in map(str.lower, profile.liked_tags) for profile in audit.profiles())
    return tag in audit.item.tags and audit.counts_members(who, count)


@says("topics", rf"Has (?P<words>“.+”) in common with what {WHO} {VERB}")
def shares_words(audit, words, who, verb):
    def words_of(*places):
        return {
            w for p in places for w in re.findall(r"\w+", " ".join([p.name, p.description, *p.tags]).lower())
        }

    cited = re.findall("“(.+?)”", words)
    shared = (words_of(audit.item) & words_of(*audit.places(user, verb)) for user in audit.members)
    return cited == audit.reason.words and any(own >= set(cited) for own in shared)


@says("enjoyment", rf"{WHO} (?:is|are) likely to rate it highly")
def enjoyed(audit, who):
    return any(audit.entry.predicted_ratings[user] >= 4 and audit.town.liked[user] for user in audit.members)


@says("own_history", rf"{WHO} ha(?:s|ve) (?P<did>rated it highly|visited it before)")
def tried(audit, who, did):
    return audit.counts_members(
        who, len(audit.who_did("Liked" if "rated" in did else "Visited", audit.members))
    )


@says("outside_rating unexplained", r"Rated ([\d.]+) of (\d+)(?: by ([\d,]+) (?:person|people))? elsewhere")
def rated_elsewhere(audit):
    item, numbers = audit.item, re.findall(r"[\d.]+", audit.reason.text.replace(",", ""))
    given = [item.rating, item.rating_scale.high] + [item.rating_count] * item.HasField("rating_count")
    return list(map(float, numbers)) == given and all(given) and item.rating > item.rating_scale.high / 2


@says("distance", rf"{WITHIN} your starting point")
def close_by(audit, far):
    return in_km(far) - 0.101 <= km(audit.town.start, audit.item.position) <= in_km(far)


@says("well_described", "No ratings to go by yet, but well described: (?P<parts>.+)")
def described(audit, parts):
    item = audit.item
    given = {"a description": item.description, "opening hours": item.hours, f"{len(item.tags)} tags": True}
    has_no_votes = not item.HasField("rating") or (item.HasField("rating_count") and item.rating_count == 0)
    return has_no_votes and all(given[part] for part in re.split(", | and ", parts))


@says("unexplained", "Too few people have tried it to say more")
def untried(audit):
    town = audit.town
    return sum(audit.item.item_id in town.rated[user] | town.visited[user] for user in town.users) < 3


@says("unexplained", "No particular reason stands out")
def nothing(audit):
    return len(audit.entry.reasons) == 1
