"""The places that could fill one stop of a plan, with what the search needs to know of each."""
