"""The catalog, which is the truth, and the segments that index it."""
