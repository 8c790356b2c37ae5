"""Times `view run` beside `query`, and `view diff` beside pandas."""
