"""XQuery as a tree: syntax, rewrites, the `pb:` library and analysis."""
