"""How every service keeps its data in Redis."""
