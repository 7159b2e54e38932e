"""Where groups went, and the counts of how answers fare."""
