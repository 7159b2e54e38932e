"""The gateway's records in memory: profiles, saved groups, their turns, unfinished erasures and restores."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

from cdgrs import limits
from cdgrs.checks import quote
from cdgrs.errors import invalid, not_found
from cdgrs.keys import key_of
from cdgrs.storage.journal import NOW, Change, Record
from cdgrs.user_index import UserIndex
from cdgrs.v1.profile_service_pb2 import Profile
from cdgrs_gateway.people.needs import ProfileNeeds, needs_of
from cdgrs_gateway.people.turns import TURNS, GroupTurns

T = TypeVar("T")

PROFILE, GROUP, ERASURE, COMPACTION, RESTORE = "profile", "group", "erasure", "compaction", "restore"
KINDS = (PROFILE, GROUP, TURNS, ERASURE, COMPACTION, RESTORE)
USER_CHANGED, EVERYONE_CHANGED = "user-changed", "everyone-changed"  # These are logged, never stored.

# Each member is a field of the group's record, so that changes made at the same time all take effect.
_NAME, _MEMBER = "name", "member:"


class StoredProfile(NamedTuple):
    """A profile stays encoded: parsed, it would take several times the memory."""

    encoded: bytes
    searchable: str
    needs: dict[str, ProfileNeeds]  # by domain, filled in as queries need them


class SavedGroup(NamedTuple):
    name: str
    member_ids: list[str]


class ById(Generic[T]):
    """Values by id. A record that is gone has only its key, so the ids are kept by key too."""

    def __init__(self) -> None:
        self.rows: dict[str, T] = {}
        self._ids: dict[int, str] = {}
        self._ordered: list[str] | None = None

    def ordered_ids(self) -> list[str]:
        if self._ordered is None:
            self._ordered = sorted(self.rows)
        return self._ordered

    def put(self, key: int, name: str, value: T) -> None:
        self._ids[key], self.rows[name], self._ordered = name, value, None

    def name_of(self, key: int) -> str:
        return self._ids.get(key, "")

    def remove(self, key: int) -> None:
        self._ordered = None
        self.rows.pop(self._ids.pop(key, ""), None)


class Directory:
    """The follower's state. `drop_contexts` is given the keys of users who wrote, or None for everyone."""

    def __init__(self, drop_contexts: Callable[[Iterable[int] | None], None]) -> None:
        self.profiles: ById[StoredProfile] = ById()
        self.groups: ById[SavedGroup] = ById()
        self.turns: ById[GroupTurns] = ById()
        self.memberships: Counter[str] = Counter()
        self.user_index = UserIndex()  # those with a profile or a group
        self.chores: dict[tuple[str, int], str] = {}
        self.unfinished_loads: list[str] = []
        self._drop_contexts = drop_contexts
        drop_contexts(None)  # A new state follows a gap in the log, which may have named anyone.

    def profile(self, user_id: str) -> Profile | None:
        stored = self.profiles.rows.get(user_id)
        return None if stored is None else Profile.FromString(stored.encoded)

    def needs(self, user_id: str, domain: str) -> ProfileNeeds | None:
        if (stored := self.profiles.rows.get(user_id)) is None:
            return None
        if domain not in stored.needs:
            stored.needs[domain] = needs_of(Profile.FromString(stored.encoded), domain)
        return stored.needs[domain]

    def group(self, field: str, group_id: str) -> SavedGroup:
        if group_id not in self.groups.rows:
            raise not_found(field, f"there is no group {quote(group_id)}")
        return self.groups.rows[group_id]

    def members(self, field: str, group_id: str) -> list[str]:
        """Return the members of a group that is to act as one."""
        member_ids = self.group(field, group_id).member_ids
        if not 0 < len(member_ids) <= limits.GROUP_MEMBERS:
            raise invalid(field, f"the group has {len(member_ids)} members, not 1 to {limits.GROUP_MEMBERS}")
        return member_ids

    def group_ids_of(self, user_id: str) -> list[str]:
        return sorted(name for name, group in self.groups.rows.items() if user_id in group.member_ids)

    def turns_of(self, group_id: str) -> GroupTurns:
        return self.turns.rows.get(group_id) or GroupTurns(group_id)

    def turns_without(self, user_id: str, heir_id: str = "") -> list[Change]:
        """Return the changes that take a user out of all turns, also in groups that they have left."""
        return [change for turns in self.turns.rows.values() for change in turns.without(user_id, heir_id)]

    def chores_of(self, kind: str) -> list[str]:
        """Return the names of the erasures, or of the compactions."""
        return [name for (each, _), name in self.chores.items() if each == kind]

    def is_being_erased(self, user_id: str) -> bool:
        return (ERASURE, key_of(user_id)) in self.chores

    def take(self, records: list[Record]) -> None:
        for record in records:
            if record.kind == USER_CHANGED:
                self._drop_contexts([record.key])
            elif record.kind == EVERYONE_CHANGED:
                self._drop_contexts(None)
            elif record.kind == PROFILE:
                self._take_profile(record)
            elif record.kind == GROUP:
                self._take_group(record)
            elif record.kind == TURNS and record.fields:
                self.turns.put(record.key, record.name, GroupTurns(record.name, record))
            elif record.kind == TURNS:
                self.turns.remove(record.key)
            elif record.kind == RESTORE:
                self.unfinished_loads = list(record.payloads())
            elif record.fields:
                self.chores[record.kind, record.key] = record.name
            else:
                self.chores.pop((record.kind, record.key), None)

    async def settle(self) -> None:
        """Records take effect as they come."""

    def _take_profile(self, record: Record) -> None:
        if not record.fields:
            user_id = self.profiles.name_of(record.key)
            self.profiles.remove(record.key)
            return self._index_without_profile(user_id)
        encoded = record.payloads()[PROFILE]
        name = Profile.FromString(encoded).name
        self.user_index.put(record.name, name)
        searchable = f"{record.name}\n{name}".casefold()
        return self.profiles.put(record.key, record.name, StoredProfile(encoded, searchable, {}))

    def _take_group(self, record: Record) -> None:
        fields, before = record.payloads(), self.groups.rows.get(self.groups.name_of(record.key))
        name = fields.pop(_NAME, b"").decode()
        member_ids = sorted(field.removeprefix(_MEMBER) for field in fields)
        self._count_memberships(member_ids, 1)
        self._count_memberships(before.member_ids if before else (), -1)
        if not record.fields:
            return self.groups.remove(record.key)
        return self.groups.put(record.key, record.name, SavedGroup(name, member_ids))

    def _count_memberships(self, user_ids: Iterable[str], step: int) -> None:
        for user_id in user_ids:
            self.memberships[user_id] += step
            if not self.memberships[user_id]:
                del self.memberships[user_id]
            if user_id not in self.profiles.rows:
                self._index_without_profile(user_id)

    def _index_without_profile(self, user_id: str) -> None:
        if user_id in self.memberships:
            self.user_index.put(user_id)
        else:
            self.user_index.remove(user_id)


def member_field(user_id: str) -> str:
    """Return the field of a group's record that makes a user its member."""
    return _MEMBER + user_id


def profile_change(profile: Profile) -> Change:
    """Return the change that stores a profile."""
    profile.DiscardUnknownFields()
    return Change(PROFILE, profile.user_id, [PROFILE], [NOW + profile.SerializeToString(deterministic=True)])


def group_change(group_id: str, name: str, member_ids: Iterable[str]) -> Change:
    """Return the change that replaces a group."""
    members = members_change(group_id, member_ids, ())
    return Change(
        GROUP, group_id, [_NAME, *members.fields], [NOW + name.encode(), *members.values], drop=True
    )


def group_removal(group_id: str) -> list[Change]:
    """Return the changes that remove a group, with its turns."""
    return [Change(kind, group_id, drop=True) for kind in (GROUP, TURNS)]


def members_change(group_id: str, joining: Iterable[str], leaving: Iterable[str]) -> Change:
    """Return the change that adds and removes members."""
    added, removed = ([member_field(user_id) for user_id in sorted(set(ids))] for ids in (joining, leaving))
    return Change(GROUP, group_id, added, [NOW] * len(added), removed)
