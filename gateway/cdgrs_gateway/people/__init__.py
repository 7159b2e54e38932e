"""Profiles and saved groups."""
