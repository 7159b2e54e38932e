"""Answering queries: members' scores, filters, strategies and reasons."""
