"""A stop's candidates as their message, and back."""

import numpy as np

from cdgrs.candidates import BeginTimes, Candidates
from cdgrs.v1 import candidate_service_pb2 as pb

ID_SEPARATOR = "\n"  # No id has a control character.

_COLUMNS: dict[str, type] = {
    "places": np.uint64,
    "chains": np.uint64,
    "points": np.float64,
    "prices": np.float64,
    "start_km": np.float64,
    "shares": np.float32,
}
_TIME_COLUMNS: dict[str, type] = {"offsets": np.int64, "firsts": np.int32, "lasts": np.int32}


def write_candidates(candidates: Candidates, message: pb.ListCandidatesResponse) -> None:
    _write(candidates, message, _COLUMNS)
    _write(candidates.begins, message.begins, _TIME_COLUMNS)
    _write(candidates.sure_begins, message.sure_begins, _TIME_COLUMNS)


def read_candidates(message: pb.ListCandidatesResponse) -> Candidates:
    columns = _read(message, _COLUMNS)
    columns["points"] = columns["points"].reshape(-1, 3)
    columns["shares"] = columns["shares"].reshape(-1, len(message.members))
    return Candidates(
        **columns,
        begins=BeginTimes(**_read(message.begins, _TIME_COLUMNS)),
        sure_begins=BeginTimes(**_read(message.sure_begins, _TIME_COLUMNS)),
    )


def _write(arrays: object, message: object, columns: dict[str, type]) -> None:
    for name, dtype in columns.items():
        setattr(message, name, getattr(arrays, name).astype(dtype, copy=False).tobytes())


def _read(message: object, columns: dict[str, type]) -> dict[str, np.ndarray]:
    return {name: np.frombuffer(getattr(message, name), dtype) for name, dtype in columns.items()}
