"""The trainer: a program of its own, which does a domain's part of a refresh."""
