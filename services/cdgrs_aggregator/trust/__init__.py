"""The maths of correlation, trust and reputation, and a refresh's result."""
