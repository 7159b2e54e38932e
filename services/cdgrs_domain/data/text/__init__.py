"""The words of a catalogue: how a text is split, and which items have a word or a name."""
