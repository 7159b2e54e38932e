"""The arrays of `cdgrs.advice` as protobuf messages, and back."""

import numpy as np

from cdgrs.advice import Advisers, ItemSummary, Neighborhoods, PeerLists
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


def read_neighborhoods(message: pb.Neighborhoods) -> Neighborhoods:
    counts, embeddings = read_counts(message.rating_counts), read_floats(message.embeddings)
    return Neighborhoods(
        counts,
        read_counts(message.history_counts),
        read_floats(message.residual_sums),
        embeddings.reshape(len(counts), len(embeddings) // max(len(counts), 1)),
        read_peers(message.pearson),
        read_counts(message.shared_counts),
    )


def write_neighborhoods(rows: Neighborhoods) -> pb.Neighborhoods:
    return pb.Neighborhoods(
        rating_counts=rows.rating_counts.tobytes(),
        history_counts=rows.history_counts.tobytes(),
        residual_sums=write_floats(rows.residual_sums),
        embeddings=write_floats(rows.embeddings),
        pearson=write_peers(rows.pearson),
        shared_counts=rows.shared_counts.tobytes(),
    )


def read_advisers(message: pb.Advisers) -> Advisers:
    return Advisers(
        message.generation,
        {source.domain: read_neighborhoods(source.neighborhoods) for source in message.sources},
        read_peers(message.merged),
        read_floats(message.total_weights),
        read_peers(message.trusted),
        read_peers(message.credited),
        read_floats(message.standings),
        message.rejected_item_ids,
    )


def write_advisers(advisers: Advisers) -> pb.Advisers:
    sources = [
        pb.Source(domain=name, neighborhoods=write_neighborhoods(rows.without_neighbours()))
        for name, rows in advisers.sources.items()
    ]
    return pb.Advisers(
        generation=advisers.generation,
        sources=sources,
        merged=write_peers(advisers.merged),
        total_weights=write_floats(advisers.total_weights),
        trusted=write_peers(advisers.trusted),
        credited=write_peers(advisers.credited),
        standings=write_floats(advisers.standings),
        rejected_item_ids=advisers.rejected,
    )


def read_summary(message: domain_pb.ItemSummary) -> ItemSummary:
    return ItemSummary(read_keys(message.user_keys), np.frombuffer(message.values), message.item_count)


def write_summary(summary: ItemSummary) -> domain_pb.ItemSummary:
    return domain_pb.ItemSummary(
        user_keys=summary.user_keys.tobytes(), values=summary.values.tobytes(), item_count=summary.item_count
    )
