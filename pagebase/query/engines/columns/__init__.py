"""The column engine: evaluates whole loops at once on NumPy and Arrow."""
