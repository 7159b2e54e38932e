"""What every service needs to run: settings, the gRPC server and channels, logs and metrics."""

import gc

# By default, the caches' many objects would be scanned every few calls. It is set here, ahead of a
# service's other imports, because scanning what they make would take a sixth of its start-up.
gc.set_threshold(20_000)
