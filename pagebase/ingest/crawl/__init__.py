"""Walking a site: what to ask for, how to ask politely, and what to make of the answers."""
