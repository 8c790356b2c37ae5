"""How well, and how fast, `records` finds the lists of real pages."""
