"""`python -m cdgrs_cli.cluster.keygen FOLDER`: the secrets of a Compose or Kubernetes cluster.

The files are named as CDGRS_SECRETS_DIR expects. Secrets that exist are kept.
"""

import os
import secrets
import sys
from pathlib import Path


def write_secrets(folder: Path) -> None:
    """Generate the internal key, an admin key and Redis's password, which `redis.conf` repeats."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    for name in ("cdgrs_internal_key", "cdgrs_admin_keys", "cdgrs_redis_password"):
        _write_once(folder / name, secrets.token_hex(24))
    _write_once(folder / "redis.conf", f"requirepass {(folder / 'cdgrs_redis_password').read_text().strip()}")


def _write_once(file: Path, line: str) -> None:
    file.touch(0o600)
    if not file.stat().st_size:
        with file.open("w") as output:
            print(line, file=output, flush=True)
            os.fsync(output.fileno())


if __name__ == "__main__":
    write_secrets(Path(sys.argv[1]))
