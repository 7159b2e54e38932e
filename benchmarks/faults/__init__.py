"""A bounded fault run on loopback: `python -m benchmarks.faults`."""
