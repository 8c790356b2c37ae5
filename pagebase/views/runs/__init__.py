"""Running a view, and its recorded runs."""
