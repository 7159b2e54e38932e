"""The models: each scores items for one person, and predicts their ratings."""
