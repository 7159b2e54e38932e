"""Small numbers for things that items share, such as a chain or a tag."""

from collections.abc import Hashable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)


class Numbering(Generic[K]):
    """A number that nobody holds any longer goes to the next new key, so endless edits add none."""

    def __init__(self) -> None:
        self._numbers: dict[K, int] = {}
        self._keys: list[K] = []
        self._holders: list[int] = []
        self._free: list[int] = []

    def __len__(self) -> int:
        """Return one more than the largest number so far."""
        return len(self._keys)

    def key(self, number: int) -> K:
        return self._keys[number]

    def holders(self, number: int) -> int:
        return self._holders[number]

    def hold(self, key: K) -> int:
        """Return a key's number, which stays its own until it is released as often as it was held."""
        if (number := self._numbers.get(key)) is None:
            if self._free:
                number = self._free.pop()
                self._keys[number] = key
            else:
                number = len(self._keys)
                self._keys.append(key)
                self._holders.append(0)
            self._numbers[key] = number
        self._holders[number] += 1
        return number

    def release(self, number: int) -> None:
        self._holders[number] -= 1
        if not self._holders[number]:
            del self._numbers[self._keys[number]]
            self._free.append(number)
