"""Why a group was given an item: the largest parts of its score, where the data bears them out."""
