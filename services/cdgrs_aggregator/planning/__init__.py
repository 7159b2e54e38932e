"""The search for plans: arrays in, arrays out. Only `day` and `travel` can be imported without numba."""
