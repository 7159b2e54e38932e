"""Each answer's choice in Redis. It holds no user id, and goes when its answer does."""

from hashlib import blake2b
from importlib.resources import files

import msgpack

from cdgrs.outcome_cells import Cell
from cdgrs.storage.store import Store
from cdgrs_gateway.choices.counts import OutcomeCounts
from cdgrs_gateway.recommend.saved_answer import Choice

_CHOOSE = files(__package__).joinpath("choose.lua").read_text()
_SETTLE = """
local stored = redis.call('GET', ARGV[1] .. 'choice:' .. ARGV[2])
if stored and cmsgpack.unpack(stored)[1] ~= tonumber(ARGV[3]) then return 0 end
redis.call('SREM', ARGV[1] .. 'choice:unsettled', ARGV[2])
return 1
"""


class ChoiceLedger:
    """A choice is unsettled from each change until the other services are known to agree with it."""

    def __init__(self, store: Store, counts: OutcomeCounts) -> None:
        self._store = store
        self._counts = counts

    async def put(
        self, answer_id: str, choice: Choice | None, cell: Cell | None, request: bytes
    ) -> int | None:
        """Return the rank that was chosen before, or 0; or None if the answer has gone.

        The same `request` is applied once, unless it is empty.
        """
        fingerprint = blake2b(request, digest_size=16, person=b"choice").hexdigest() if request else ""
        counts = self._counts.place_of(cell) if cell else ("", "")
        arguments = (self._store.prefix, answer_id, msgpack.packb(choice or False), *counts, fingerprint)
        return await self._store.run(_CHOOSE, *arguments, even_if_full=choice is None)

    async def settle(self, answer_id: str, version: int) -> bool:
        """Note that a version has been carried out, and say whether it is still the latest."""
        return bool(await self._store.run(_SETTLE, self._store.prefix, answer_id, version, even_if_full=True))

    async def unsettled(self) -> set[str]:
        async with self._store.reaching():
            found = await self._store.redis.smembers(self._store.prefix + "choice:unsettled")
        return {answer_id.decode() for answer_id in found}
