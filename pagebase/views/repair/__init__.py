"""Proposes a new rule for a view whose pages have changed."""
