"""Reading and writing tables of ratings, items, profiles, visits and queries."""
