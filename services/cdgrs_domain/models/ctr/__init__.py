"""The `ctr` model: collaborative topic regression alone."""
