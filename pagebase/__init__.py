"""An XML database for web pages."""
