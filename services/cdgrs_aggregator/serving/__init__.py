"""Answering queries from the last refresh and from what has changed since."""
