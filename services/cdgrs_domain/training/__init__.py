"""A domain's part of the offline phase."""
