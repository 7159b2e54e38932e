"""The domain service: one domain's ratings, catalogue and models."""
