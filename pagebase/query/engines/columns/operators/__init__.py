"""Every kind of expression that is neither a path nor a call."""
