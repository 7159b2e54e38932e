"""Measures the models on a file of ratings, through the public API of a throw-away cluster."""
