"""Scores the encoding detectors on text that declares no encoding."""
