"""The commands. Each imports what is heavy inside its function, so that `cdgrs` starts quickly."""
