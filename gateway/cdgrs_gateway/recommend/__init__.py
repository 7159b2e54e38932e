"""A recommendation's way through the gateway: members' context, the query, and the saved answer."""
