"""Times every format and SQL target beside pandas."""
