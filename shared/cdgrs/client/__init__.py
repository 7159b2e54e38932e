"""The Python client of CDGRS.

with Client("127.0.0.1:50051") as client:
    answer = client.recommend("restaurants", ["asha", "ben"], near=(28.6, 77.2), within_km=2)
"""

from cdgrs.client.arguments import QueryOptions, query
from cdgrs.client.clients import AsyncClient, Client
from cdgrs.client.plans import stop
from cdgrs.errors import CdgrsError
from cdgrs.v1.item_service_pb2 import Item, RatingScale
from cdgrs.v1.position_pb2 import Position
from cdgrs.v1.profile_service_pb2 import DomainPreferences, Profile
from cdgrs.v1.rating_service_pb2 import Rating, RatingColumns, Visit
from cdgrs.v1.trust_service_pb2 import TrustEdge

__all__ = [
    "AsyncClient",
    "CdgrsError",
    "Client",
    "DomainPreferences",
    "Item",
    "Position",
    "Profile",
    "QueryOptions",
    "Rating",
    "RatingColumns",
    "RatingScale",
    "TrustEdge",
    "Visit",
    "query",
    "stop",
]
