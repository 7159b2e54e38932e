"""The client's methods for AdminService."""

from collections.abc import Iterable, Iterator

from cdgrs.client.parts import whole_export
from cdgrs.client.stubs import Methods, streaming, unary
from cdgrs.v1 import admin_service_pb2 as pb


class AdminMethods(Methods):
    """Running the cluster and looking after its data."""

    @unary
    def get_status(self) -> pb.GetStatusResponse:
        """Return the state of every service."""
        return self.stubs.admin.GetStatus(pb.GetStatusRequest())

    @unary
    def refresh(self, *, timeout: float | None = None) -> pb.RefreshResponse:
        """Run the offline phase, and return when every replica serves its result."""
        return self.stubs.admin.Refresh(pb.RefreshRequest(), timeout=timeout)

    @unary
    def export_user(self, user_id: str) -> pb.ExportUserResponse:
        """Return everything that is stored about one user."""
        request = pb.ExportUserRequest(user_id=user_id)
        return self._connection.complete(whole_export(self.stubs.admin.ExportUser, request))

    @unary
    def erase_user(self, user_id: str, *, timeout: float | None = None) -> pb.EraseUserResponse:
        """Remove one user everywhere. The response names the services that have yet to do so."""
        return self.stubs.admin.EraseUser(pb.EraseUserRequest(user_id=user_id), timeout=timeout)

    @streaming
    def backup(self) -> Iterator[pb.BackupResponse]:
        """Stream all that the cluster stores."""
        return self.stubs.admin.Backup(pb.BackupRequest())

    @unary
    def restore(self, parts: Iterable[pb.BackupPart]) -> pb.RestoreResponse:
        """Fill an empty cluster from the parts of a backup, in their order."""
        return self.stubs.admin.Restore(pb.RestoreRequest(part=part) for part in parts)

    @unary
    def abandon_restore(self, *, timeout: float | None = None) -> pb.AbandonRestoreResponse:
        """Give up an unfinished restore, and remove the data that it loaded."""
        return self.stubs.admin.AbandonRestore(pb.AbandonRestoreRequest(), timeout=timeout)
