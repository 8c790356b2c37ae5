"""Paths: axes, node tests, predicates and joins."""
