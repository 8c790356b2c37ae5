"""Saved views: their revisions, parameters, modules and files."""
