"""How fast JSON loads, beside HTML and beside BaseX."""
