"""The blocking client and the asyncio one."""

from pathlib import Path
from typing import ClassVar, Self

from cdgrs.client.admin import AdminMethods
from cdgrs.client.catalogue import CatalogueMethods
from cdgrs.client.choices import ChoiceMethods
from cdgrs.client.connection import AsyncConnection, Connection
from cdgrs.client.influence import InfluenceMethods
from cdgrs.client.people import PeopleMethods
from cdgrs.client.plans import PlanMethods
from cdgrs.client.ratings import RatingMethods
from cdgrs.client.recommendations import RecommendationMethods
from cdgrs.client.stubs import AwaitedMethods, BlockingMethods, Stubs
from cdgrs.client.trust import TrustMethods


class _Api(
    RecommendationMethods,
    PlanMethods,
    ChoiceMethods,
    RatingMethods,
    CatalogueMethods,
    PeopleMethods,
    TrustMethods,
    InfluenceMethods,
    AdminMethods,
):
    _connection_class: ClassVar[type[Connection]]

    def __init__(
        self,
        address: str | None = None,
        *,
        key: str | None = None,
        tls_authority: str | Path | None = None,
        timeout: float | None = 60.0,
    ) -> None:
        """Prepare a connection; the first call opens it.

        Args:
            address: `host:port`, or several joined by commas. Defaults to CDGRS_ADDRESS.
            key: The API key. Defaults to CDGRS_KEY.
            tls_authority: A PEM file of authorities to trust, or "system". It turns TLS on, and
                defaults to CDGRS_TLS_AUTHORITY.
            timeout: The deadline of a call, in seconds. Streams, refresh and erasure have none.
        """
        connection = self._connection_class(address, key, tls_authority, timeout)
        self._connection = connection
        self.address = connection.address
        self.stubs = Stubs(connection)


class Client(_Api, BlockingMethods):
    """A blocking client that threads may share. Methods return protobuf responses or raise CdgrsError."""

    _connection_class = Connection

    def close(self) -> None:
        """Close the connection, which ends the calls that are under way."""
        for channel in self._connection.channels:
            channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncClient(_Api, AwaitedMethods):
    """The methods of Client, to be awaited. Make it inside the event loop that uses it."""

    _connection_class = AsyncConnection

    async def close(self) -> None:
        """Close the connection, which ends the calls that are under way."""
        for channel in self._connection.channels:
            await channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
