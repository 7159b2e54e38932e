"""How fast CDGRS and its peers are, on the same cores and data."""
