"""The 64-bit keys that stand for ids inside the cluster."""

from hashlib import blake2b


def key_of(name: str) -> int:
    """Return the key of an id.

    Keys let services exchange and merge neighbours as arrays, and keep ids out of Redis key names,
    trust and models. Among ten million ids, the chance that any two share a key is 3 in a million.
    """
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), "little")
