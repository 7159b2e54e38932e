"""GroupService."""

from cdgrs import limits
from cdgrs.errors import invalid
from cdgrs.paging import page_by_id
from cdgrs.storage.follower import Follower
from cdgrs.storage.journal import Change
from cdgrs.v1 import group_service_pb2 as pb
from cdgrs_gateway.people.directory import Directory, group_change, group_removal, members_change


class GroupService:
    def __init__(self, follower: Follower[Directory]) -> None:
        self._follower = follower

    async def PutGroup(self, request: pb.PutGroupRequest) -> pb.PutGroupResponse:
        group = request.group
        group.member_ids[:] = sorted(set(group.member_ids))
        await self._write([group_change(group.group_id, group.name, group.member_ids)], request.request_id)
        return pb.PutGroupResponse(group=group)

    async def GetGroup(self, request: pb.GetGroupRequest) -> pb.GetGroupResponse:
        return pb.GetGroupResponse(group=_group(await self._follower.current(), request.group_id))

    async def ListGroups(self, request: pb.ListGroupsRequest) -> pb.ListGroupsResponse:
        directory, user_id = await self._follower.current(), request.user_id
        groups, token = page_by_id(
            directory.group_ids_of(user_id) if user_id else directory.groups.ordered_ids(),
            lambda group_id: _group(directory, group_id),
            f"groups {user_id}",
            request.page_size,
            request.page_token,
        )
        return pb.ListGroupsResponse(groups=groups, next_page_token=token)

    async def ChangeMembers(self, request: pb.ChangeMembersRequest) -> pb.ChangeMembersResponse:
        before = (await self._follower.current()).group("group_id", request.group_id)
        if len({*before.member_ids, *request.add_ids} - set(request.remove_ids)) > limits.GROUP_MEMBERS:
            raise invalid("add_ids", f"the group would pass the limit of {limits.GROUP_MEMBERS} members")
        change = members_change(request.group_id, request.add_ids, request.remove_ids)
        return pb.ChangeMembersResponse(
            group=_group(await self._write([change], request.request_id), request.group_id)
        )

    async def DeleteGroup(self, request: pb.DeleteGroupRequest) -> pb.DeleteGroupResponse:
        await self._write(group_removal(request.group_id), request.request_id)
        return pb.DeleteGroupResponse()

    async def _write(self, changes: list[Change], request_id: str) -> Directory:
        await self._follower.journal.write(changes, request_id)
        return await self._follower.current()


def _group(directory: Directory, group_id: str) -> pb.Group:
    name, member_ids = directory.group("group_id", group_id)
    return pb.Group(group_id=group_id, name=name, member_ids=member_ids)
