"""Fetching over HTTP, within limits."""
