"""Views that match rows: their definition, their sources, and the rows that they give."""
