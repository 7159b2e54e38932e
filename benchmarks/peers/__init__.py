"""Other libraries' recommenders. They need the `peers` dependency group."""
