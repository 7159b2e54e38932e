"""Giving one user's profile and places in saved groups to another."""

from contextlib import suppress

from cdgrs.checks import check_profile
from cdgrs.errors import CdgrsError, not_ready
from cdgrs.storage.follower import Follower
from cdgrs.storage.journal import NOW, Change, Journal, Overtaken, Record, Version, slot_of
from cdgrs.storage.moving import Cell, move_cells
from cdgrs.v1.profile_service_pb2 import Profile
from cdgrs_gateway.people.directory import GROUP, PROFILE, Directory, member_field
from cdgrs_gateway.people.merged_profile import merged_profile


async def merge_profiles(journal: Journal, from_id: str, into_id: str, *, drop: bool) -> Profile | None:
    """Store the merged profile as `into_id`'s, and return it. None says that `from_id` has no profile."""
    while (source := await journal.get(PROFILE, from_id)).fields:
        target = await journal.get(PROFILE, into_id)
        records = sorted((record for record in (source, target) if record.fields), key=_micros)
        older, newer = (Profile.FromString(records[n].payloads()[PROFILE]) for n in (0, -1))
        merged = merged_profile(older, newer)
        merged.user_id = into_id
        _check_limits(merged)
        # It is as old as its newer part, but for the microsecond that makes it another version.
        time = (_micros(records[-1]) + 1).to_bytes(len(NOW), "little")
        changes = [Change(PROFILE, into_id, [PROFILE], [time + merged.SerializeToString(deterministic=True)])]
        if drop:
            changes.append(Change(PROFILE, from_id, drop=True))
        with suppress(Overtaken):
            await journal.write(changes, rests_on=[_version(from_id, source), _version(into_id, target)])
            return merged
    return None


async def move_memberships(follower: Follower[Directory], from_id: str, into_id: str) -> int:
    """Return the number of groups."""

    def route(cell: Cell) -> Cell:
        return cell._replace(field=member_field(into_id)) if cell.field == member_field(from_id) else cell

    group_ids = (await follower.certain()).group_ids_of(from_id)
    return sum(await move_cells(follower.journal, GROUP, group_ids, route))


def _check_limits(merged: Profile) -> None:
    try:
        check_profile("", merged, merged.domains)
    except CdgrsError as error:
        raise not_ready(f"the two profiles do not fit in one ({error}); shorten one of them") from None


def _micros(profile: Record) -> int:
    return int.from_bytes(profile.values[0][: len(NOW)], "little")


def _version(user_id: str, profile: Record) -> Version:
    return Version(slot_of(PROFILE, user_id), PROFILE, b"".join(profile.values)[: len(NOW)])
