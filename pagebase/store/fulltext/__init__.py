"""The full-text index. It is derived data, kept in the folder `search` of a database."""
