"""The `cdgrs` command."""
