"""ProfileService."""

from functools import partial

from cdgrs.checks import quote
from cdgrs.errors import not_found
from cdgrs.paging import page_by_id
from cdgrs.storage.bulk import RecordWrite, write_in_parts
from cdgrs.storage.follower import Follower
from cdgrs.storage.journal import Change
from cdgrs.storage.revising import Revision, revise
from cdgrs.v1 import profile_service_pb2 as pb
from cdgrs.v1.write_pb2 import WriteCounts
from cdgrs_gateway.people.directory import PROFILE, Directory, profile_change
from cdgrs_gateway.people.updates import updating


class ProfileService:
    """A write is read back before it is acknowledged, so that it binds even if Redis then goes away."""

    def __init__(self, follower: Follower[Directory]) -> None:
        self._follower = follower

    async def PutProfiles(self, request: pb.PutProfilesRequest) -> pb.PutProfilesResponse:
        journal = self._follower.journal
        if request.update_fields:
            rows = [(profile.user_id, profile) for profile in request.profiles]
            merge = partial(updating, set(request.update_fields))
            counts = await revise(journal, Revision(PROFILE, [PROFILE], rows, merge), request)
        else:
            writes = (RecordWrite([profile_change(profile)]) for profile in request.profiles)
            counts = await write_in_parts(journal, writes, request.request_id, self._follower.current)
        await self._follower.current()
        return pb.PutProfilesResponse(counts=WriteCounts(**counts._asdict()))

    async def GetProfile(self, request: pb.GetProfileRequest) -> pb.GetProfileResponse:
        profile = (await self._follower.current()).profile(request.user_id)
        if profile is None:
            raise not_found("user_id", f"{quote(request.user_id)} has no profile")
        return pb.GetProfileResponse(profile=profile)

    async def ListProfiles(self, request: pb.ListProfilesRequest) -> pb.ListProfilesResponse:
        directory, search = await self._follower.current(), request.search.casefold()

        def matching(user_id: str) -> pb.Profile | None:
            return (
                directory.profile(user_id) if search in directory.profiles.rows[user_id].searchable else None
            )

        named = sorted(filter(directory.profiles.rows.__contains__, set(request.user_ids)))
        profiles, token = page_by_id(
            named if request.user_ids else directory.profiles.ordered_ids(),
            matching,
            f"profiles {search}",
            request.page_size,
            request.page_token,
        )
        return pb.ListProfilesResponse(profiles=profiles, next_page_token=token)

    async def DeleteProfile(self, request: pb.DeleteProfileRequest) -> pb.DeleteProfileResponse:
        await self._follower.journal.write([Change(PROFILE, request.user_id, drop=True)], request.request_id)
        await self._follower.current()
        return pb.DeleteProfileResponse()
