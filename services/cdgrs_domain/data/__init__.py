"""A domain's data as a replica holds it: arrays that writes update in place."""
