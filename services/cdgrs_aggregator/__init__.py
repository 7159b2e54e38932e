"""The aggregator: correlations, merged neighbourhoods, trust and the refresh."""
