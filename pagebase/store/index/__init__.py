"""Segments: the node index of the stored pages, derived from the catalog."""
