from cdgrs.runtime.settings import ServiceSettings
from cdgrs.storage.journal import NOW, Change, Journal
from cdgrs.storage.moving import move_cells
from cdgrs.storage.store import Store


class Overtaking(Journal):
    """Lets another write in between the first read and the write that rests on it."""

    others = ()

    async def write(self, changes, *arguments, **options):
        others, self.others = self.others, ()
        if others:
            await super().write(others)
        return await super().write(changes, *arguments, **options)


async def test_a_long_record_moves_whole_with_the_writes_and_removals_that_came_meanwhile(redis_url):
    store = Store(ServiceSettings(redis_url=redis_url), "test")
    await store.open()
    journal, fields = Overtaking(store, ["user"]), [str(n) for n in range(9_000)]
    await journal.write([Change("user", "guest", fields, [NOW + b"old"] * len(fields))])
    journal.others = [Change("user", "guest", ["1", "added"], [NOW + b"new"] * 2, remove=["2"])]
    counts = await move_cells(journal, "user", ["guest"], lambda cell: cell._replace(name="account"))
    assert counts.stored == len(fields) and not (await journal.get("user", "guest")).fields
    expected = {field: b"old" for field in fields if field != "2"} | {"1": b"new", "added": b"new"}
    assert (await journal.get("user", "account")).payloads() == expected
