"""The client's methods for UserService, ProfileService and GroupService."""

from collections.abc import Iterable
from functools import partial

from cdgrs import limits
from cdgrs.client.arguments import Names, listed, new_request_id
from cdgrs.client.frame_calls import frame_written
from cdgrs.client.frame_rows import messages
from cdgrs.client.frames import Frame, is_frame
from cdgrs.client.stubs import Methods, unary
from cdgrs.v1 import group_service_pb2 as groups
from cdgrs.v1 import profile_service_pb2 as pb
from cdgrs.v1 import user_service_pb2 as users


class PeopleMethods(Methods):
    """Users, their profiles and saved groups."""

    @unary
    def search_users(self, search: str, *, page_size: int = 0) -> users.SearchUsersResponse:
        """Find users by id or name, with or without a profile. The best matches come first."""
        return self.stubs.user.SearchUsers(users.SearchUsersRequest(search=search, page_size=page_size))

    @unary
    def look_up_users(self, user_ids: Names) -> users.LookUpUsersResponse:
        """Say what kinds of data are stored under each of some ids."""
        return self.stubs.user.LookUpUsers(users.LookUpUsersRequest(user_ids=listed(user_ids)))

    @unary
    def merge_user(self, from_user_id: str, into_user_id: str) -> users.MergeUserResponse:
        """Move all that is stored about one user to another. A repeat ends a merge that failed."""
        request = users.MergeUserRequest(from_user_id=from_user_id, into_user_id=into_user_id)
        return self.stubs.user.MergeUser(request)

    @unary
    def put_profiles(
        self, profiles: Frame | Iterable[pb.Profile], *, update_fields: Names = ()
    ) -> pb.PutProfilesResponse:
        """Store profiles, unless one is invalid. Each replaces its user's, or only the `update_fields`."""
        fields = listed(update_fields)
        if is_frame(profiles):
            most_rows = limits.UPDATED_ROWS if fields else limits.BATCH_ROWS
            send = partial(self._put_profiles, fields)
            return self._connection.complete(frame_written(send, messages(profiles, pb.Profile), most_rows))
        return self._put_profiles(fields, profiles)

    def _put_profiles(self, fields: list[str], profiles: Iterable[pb.Profile]) -> pb.PutProfilesResponse:
        request = pb.PutProfilesRequest(profiles=profiles, update_fields=fields, request_id=new_request_id())
        return self.stubs.profile.PutProfiles(request)

    @unary
    def get_profile(self, user_id: str) -> pb.GetProfileResponse:
        """Return one profile."""
        return self.stubs.profile.GetProfile(pb.GetProfileRequest(user_id=user_id))

    @unary
    def list_profiles(
        self, *, search: str = "", user_ids: Names = (), page_size: int = 0, page_token: str = ""
    ) -> pb.ListProfilesResponse:
        """Return a page of the profiles whose id or name contains `search`, among `user_ids` if given."""
        request = pb.ListProfilesRequest(
            search=search, user_ids=listed(user_ids), page_size=page_size, page_token=page_token
        )
        return self.stubs.profile.ListProfiles(request)

    @unary
    def delete_profile(self, user_id: str) -> pb.DeleteProfileResponse:
        """Remove a profile, if it exists."""
        return self.stubs.profile.DeleteProfile(
            pb.DeleteProfileRequest(user_id=user_id, request_id=new_request_id())
        )

    @unary
    def put_group(self, group_id: str, member_ids: Names, *, name: str = "") -> groups.PutGroupResponse:
        """Save a group, replacing the one with its id."""
        group = groups.Group(group_id=group_id, member_ids=listed(member_ids), name=name)
        return self.stubs.group.PutGroup(groups.PutGroupRequest(group=group, request_id=new_request_id()))

    @unary
    def get_group(self, group_id: str) -> groups.GetGroupResponse:
        """Return one saved group."""
        return self.stubs.group.GetGroup(groups.GetGroupRequest(group_id=group_id))

    @unary
    def list_groups(
        self, *, user_id: str = "", page_size: int = 0, page_token: str = ""
    ) -> groups.ListGroupsResponse:
        """Return a page of all saved groups, or of one user's."""
        request = groups.ListGroupsRequest(user_id=user_id, page_size=page_size, page_token=page_token)
        return self.stubs.group.ListGroups(request)

    @unary
    def change_members(
        self, group_id: str, *, add: Names = (), remove: Names = ()
    ) -> groups.ChangeMembersResponse:
        """Add and remove members of a saved group."""
        request = groups.ChangeMembersRequest(
            group_id=group_id, add_ids=listed(add), remove_ids=listed(remove), request_id=new_request_id()
        )
        return self.stubs.group.ChangeMembers(request)

    @unary
    def delete_group(self, group_id: str) -> groups.DeleteGroupResponse:
        """Remove a saved group, if it exists."""
        return self.stubs.group.DeleteGroup(
            groups.DeleteGroupRequest(group_id=group_id, request_id=new_request_id())
        )
