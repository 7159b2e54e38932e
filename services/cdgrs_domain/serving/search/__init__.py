"""Finding items by their words, their name, their tags, or their likeness to another."""
