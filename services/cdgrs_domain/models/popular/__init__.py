"""The `popular` model: the most liked items, for everyone."""
