"""The arrays of `cdgrs.user_context` as protobuf messages, and back."""

import numpy as np

from cdgrs.user_context import DeclaredPeers, ItemSummary, Neighborhoods, PeerLists, Sources, UserContext
from cdgrs.v1 import domain_service_pb2 as domain_pb
from cdgrs.v1 import neighborhood_pb2 as pb


def read_keys(data: bytes) -> np.ndarray:
    return np.frombuffer(data, np.uint64)


def read_counts(data: bytes) -> np.ndarray:
    return np.frombuffer(data, np.int32)


def read_floats(data: bytes) -> np.ndarray:
    return np.frombuffer(data, np.float32)


def write_floats(values: np.ndarray) -> bytes:
    return values.astype(np.float32, copy=False).tobytes()


def read_peers(message: pb.PeerLists) -> PeerLists:
    if not message.offsets:
        return PeerLists()
    return PeerLists(read_counts(message.offsets), read_keys(message.keys), read_floats(message.weights))


def write_peers(peers: PeerLists) -> pb.PeerLists | None:
    if not len(peers.offsets):
        return None
    return pb.PeerLists(
        offsets=peers.offsets.tobytes(), keys=peers.keys.tobytes(), weights=write_floats(peers.weights)
    )


def read_features(message: pb.UserFeatures) -> np.ndarray:
    return read_floats(message.rows).reshape(-1, message.width)


def write_features(features: np.ndarray) -> pb.UserFeatures:
    return pb.UserFeatures(width=features.shape[-1], rows=write_floats(features))


def read_neighborhoods(message: pb.Neighborhoods) -> Neighborhoods:
    features = read_features(message.features)
    return Neighborhoods(features, read_peers(message.pearson), read_counts(message.shared_counts))


def write_neighborhoods(rows: Neighborhoods) -> pb.Neighborhoods:
    return pb.Neighborhoods(
        features=write_features(rows.features),
        pearson=write_peers(rows.pearson),
        shared_counts=rows.shared_counts.tobytes(),
    )


def read_context(message: pb.UserContext) -> UserContext:
    names, reputation_ranks, table = (
        tuple(message.source_names),
        read_floats(message.reputation_ranks),
        message.source_features,
    )
    return UserContext(
        message.generation,
        Sources(names, read_floats(table.rows).reshape(len(names), len(reputation_ranks), table.width)),
        read_peers(message.merged),
        read_floats(message.total_weights),
        read_peers(message.trusted),
        read_peers(message.credited),
        reputation_ranks,
        _read_declared(message.declared) if message.HasField("declared") else DeclaredPeers(),
    )


def write_context(context: UserContext) -> pb.UserContext:
    return pb.UserContext(
        generation=context.generation,
        source_names=context.sources.names,
        source_features=write_features(context.sources.features),
        merged=write_peers(context.merged),
        total_weights=write_floats(context.total_weights),
        trusted=write_peers(context.trusted),
        credited=write_peers(context.credited),
        reputation_ranks=write_floats(context.reputation_ranks),
        declared=_write_declared(context.declared) if context.declared.size() else None,
    )


def _read_declared(message: pb.DeclaredPeers) -> DeclaredPeers:
    return DeclaredPeers(read_peers(message.trustees), read_peers(message.trusters))


def _write_declared(peers: DeclaredPeers) -> pb.DeclaredPeers:
    return pb.DeclaredPeers(trustees=write_peers(peers.trustees), trusters=write_peers(peers.trusters))


def read_summary(message: domain_pb.ItemSummary) -> ItemSummary:
    return ItemSummary(read_keys(message.user_keys), np.frombuffer(message.values), message.item_count)


def write_summary(summary: ItemSummary) -> domain_pb.ItemSummary:
    return domain_pb.ItemSummary(
        user_keys=summary.user_keys.tobytes(), values=summary.values.tobytes(), item_count=summary.item_count
    )
