"""The SQLite file that is the truth: pages, their history, views, runs and users."""
