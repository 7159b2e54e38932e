"""How a domain keeps its data in Redis, and how a replica follows it."""
