"""Writes a data folder, a backup and a list of their contents, from generated data.

`format-1/` was written by version 0.1.0 (commit efd0f85) with Redis 7.0, and must never be written again.
To pin another release, run this with that release's Python, from the repository's root:

    python -m tests.release.make_fixture tests/release/format-N
"""

import gzip
import json
import signal
import sys
import tarfile
import tempfile
from datetime import datetime
from pathlib import Path

from cdgrs.client import Client
from cdgrs.v1.item_service_pb2 import Item
from cdgrs.v1.position_pb2 import Position
from cdgrs.v1.profile_service_pb2 import DomainPreferences, Profile
from cdgrs_cli.city import CENTRE, FRIENDS, generate_city, load_city
from cdgrs_cli.cluster import LocalCluster
from cdgrs_cli.cluster.archive import write_archive
from tests.release.contents import BEING_ERASED, DOMAINS, ERASED, GROUP, MEMBERS, SETTINGS, contents
from tests.waiting import eventually

RATINGS = 3_000
EVERYONE = (*MEMBERS, ERASED, BEING_ERASED)


def main(target):
    target.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        with (
            LocalCluster(folder, DOMAINS, scales={"hotels": "0:10"}, env=SETTINGS) as cluster,
            Client(cluster.address) as client,
        ):
            load_city(client, generate_city(RATINGS), DOMAINS)
            write_items(client)
            write_people(client)
            client.refresh()
            assert not client.erase_user(ERASED).pending  # So Redis has a rewritten file and a later one.
            write_after_the_fit(client)
            back_up_during_an_erasure(cluster, client, target / "backup")
        with tarfile.open(target / "data.tar.gz", "w:gz") as archive:
            archive.add(Path(folder, "redis", "appendonlydir"), "redis/appendonlydir", filter=without_owner)
        with LocalCluster(folder, DOMAINS, env=SETTINGS) as cluster, Client(cluster.address) as client:
            assert client.get_status().pending_erasures, "the erasure ended too soon; run this again"
            eventually(lambda: not client.get_status().pending_erasures)
            assert all(domain.generation for domain in client.get_status().domains)
            (target / "contents.json.gz").write_bytes(gzip.compress(json.dumps(contents(client)).encode()))


def write_items(client):
    whole = Item(
        item_id="café",
        name="Café Ünïcode",
        description="Noodles and dumplings,\nby the river",
        tags=["vegetarian", "terrace"],
        position=Position(latitude=CENTRE[0], longitude=CENTRE[1]),
        price=12.5,
        hours="Mo-Fr 09:00-17:00; Sa 18:00-02:00",
        time_zone="Europe/Berlin",
        hidden=False,
    )
    others = [Item(item_id=name, tags=["vegetarian"], price=5) for name in ("hidden", "deleted")]
    for domain in DOMAINS:
        client.put_items(domain, [whole, *others])
        client.put_ratings(domain, [(FRIENDS[1], name, 5) for name in ("hidden", "deleted", "uncatalogued")])
        client.hide_item(domain, "hidden")
        client.delete_item(domain, "deleted")


def write_people(client):
    whole = Profile(
        user_id=MEMBERS[0],
        name="Ann",
        birth_year=1990,
        gender="female",
        companion="friends",
        locality="Old Town",
        home=Position(latitude=CENTRE[0], longitude=CENTRE[1]),
        liked_tags=["terrace"],
        domains={
            "restaurants": DomainPreferences(budget=40, liked_tags=["thai"], required_tags=["vegetarian"])
        },
        attributes={"language": "sv"},
    )
    others = [Profile(user_id=user) for user in EVERYONE[1:]]
    client.put_profiles([whole, *others, Profile(user_id="wheelchair user", required_tags=["step-free"])])
    client.put_group(GROUP, EVERYONE, name="A weekend away")
    for domain in DOMAINS:
        for user, friend in zip(EVERYONE, FRIENDS * 2, strict=False):
            liked = client.list_ratings(domain, friend).ratings
            client.put_ratings(domain, [(user, each.item_id, each.rating) for each in liked])
        client.visit(domain, [], "visited together", group_id=GROUP, timestamp=datetime(2024, 5, 17, 19, 30))
        client.visit(domain, MEMBERS[1], "visited alone", visit_id="first")


def write_after_the_fit(client):
    client.rate("hotels", MEMBERS[0], "rated late", 9.5)
    client.rate("hotels", MEMBERS[1], "rated late", 0)
    client.rate("hotels", BEING_ERASED, "rated late", 7)
    for domain, verdict, user in (("restaurants", "good", ""), ("hotels", "bad", MEMBERS[1])):
        answer = client.recommend(domain, group_id=GROUP)
        client.send_feedback(answer.answer_id, answer.recommendations[0].item_id, verdict, user_id=user)
    client.recommend("hotels", MEMBERS[0])


def back_up_during_an_erasure(cluster, client, file):
    """A gateway that has just started waits a second before it takes up an erasure."""
    hotels, gateway = cluster.processes["hotels"][0], cluster.processes["gateway"][0]
    hotels.stop()
    assert client.erase_user(BEING_ERASED).pending == ["hotels"]
    gateway.stop()
    hotels.start()
    gateway.start()
    parts = eventually(lambda: [reply.part for reply in client.backup()])
    gateway.stop(signal.SIGKILL)
    assert {part.service for part in parts if BEING_ERASED.encode() in part.chunk} == {"hotels", "gateway"}
    write_archive(file, parts)


def without_owner(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
