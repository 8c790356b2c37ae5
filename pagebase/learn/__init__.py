"""Writes queries from examples, finds lists, and extracts articles."""
