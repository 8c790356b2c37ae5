"""A view's rows in batches of columns."""
