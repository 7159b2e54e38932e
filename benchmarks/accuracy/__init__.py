"""How good the answers are on public data, through a real cluster with default settings."""
