"""Chooses the engine for a query, and runs it here or on a cluster."""
