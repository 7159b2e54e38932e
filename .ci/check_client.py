"""Starts a cluster, and runs the example of docs/client.md in each given environment of the client alone."""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from cdgrs_cli.cluster import LocalCluster

MOST_BYTES = 60 * 10**6
MANUAL = Path(__file__).parents[1] / "docs" / "client.md"
CHECKS = """
from importlib.resources import files
from importlib.util import find_spec
import google.protobuf, grpc
assert files("cdgrs.v1").joinpath("rating_service.proto").is_file()
assert not find_spec("cdgrs_gateway") and not find_spec("numpy")
assert len(trip.responses) == 2
print("protobuf", google.protobuf.__version__, "grpcio", grpc.__version__)
"""


def check(environment: Path, address: str) -> None:
    example = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[0]
    program = example.replace("127.0.0.1:50051", address) + CHECKS
    subprocess.run([environment / "bin" / "python", "-c", program], check=True)
    size = sum(file.stat().st_size for file in (environment / "lib").rglob("*") if file.is_file())
    print(f"{environment}: {size / 10**6:.0f} MB", flush=True)
    assert size < MOST_BYTES


with TemporaryDirectory() as folder, LocalCluster(Path(folder), ["restaurants", "hotels"]) as cluster:
    for name in sys.argv[1:]:
        check(Path(name), cluster.address)
