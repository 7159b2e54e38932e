"""Plans in the terminal: times and stops as people type them, and a day as they read it."""
