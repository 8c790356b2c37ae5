"""Rows matched without labels."""
