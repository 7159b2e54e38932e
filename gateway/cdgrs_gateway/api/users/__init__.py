"""UserService."""
