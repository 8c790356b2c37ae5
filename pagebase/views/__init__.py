"""Views, with their runs, checks, diffs, corrections and repair."""
