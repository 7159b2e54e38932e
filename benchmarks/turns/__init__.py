"""What taking turns gives a member who is unlike the rest, and what it costs the others."""
