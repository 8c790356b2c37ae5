"""From query text to results."""
