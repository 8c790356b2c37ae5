"""Items and sequences as arrays."""
