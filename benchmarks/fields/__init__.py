"""Learning fields from examples, beside autoscraper: `python -m benchmarks.fields`."""
