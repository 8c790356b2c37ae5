"""Values that users set, and records that they hide."""
