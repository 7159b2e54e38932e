"""The arrays of `cdgrs.advice` as protobuf messages, and back."""

import numpy as np

from cdgrs.advice import Advisers, ItemSummary, Neighborhoods, PeerLists, Sources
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


def read_portraits(message: pb.Portraits) -> np.ndarray:
    return read_floats(message.rows).reshape(-1, message.width)


def write_portraits(portraits: np.ndarray) -> pb.Portraits:
    return pb.Portraits(width=portraits.shape[-1], rows=write_floats(portraits))


def read_neighborhoods(message: pb.Neighborhoods) -> Neighborhoods:
    portraits = read_portraits(message.portraits)
    return Neighborhoods(portraits, read_peers(message.pearson), read_counts(message.shared_counts))


def write_neighborhoods(rows: Neighborhoods) -> pb.Neighborhoods:
    return pb.Neighborhoods(
        portraits=write_portraits(rows.portraits),
        pearson=write_peers(rows.pearson),
        shared_counts=rows.shared_counts.tobytes(),
    )


def read_advisers(message: pb.Advisers) -> Advisers:
    names, standings, table = (
        tuple(message.source_names),
        read_floats(message.standings),
        message.source_portraits,
    )
    return Advisers(
        message.generation,
        Sources(names, read_floats(table.rows).reshape(len(names), len(standings), table.width)),
        read_peers(message.merged),
        read_floats(message.total_weights),
        read_peers(message.trusted),
        read_peers(message.credited),
        standings,
        message.rejected_item_ids,
    )


def write_advisers(advisers: Advisers) -> pb.Advisers:
    return pb.Advisers(
        generation=advisers.generation,
        source_names=advisers.sources.names,
        source_portraits=write_portraits(advisers.sources.portraits),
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
