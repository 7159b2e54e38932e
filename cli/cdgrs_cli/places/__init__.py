"""A map's places as the domains' items.

`sources` reads a file as features, `sorting` makes places of them by a `mapping`, and a `register` holds
those on disk until the whole file is read. `updating` works out what changes, and `importing` stores it.
"""
