"""How members' scores become one list."""
