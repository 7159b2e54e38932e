"""The heaviest requests that the limits allow, and what they cost other callers."""
