"""The default model: many signals, with weights that each refresh calibrates."""
