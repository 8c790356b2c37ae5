"""The BaseX engine, and the mirror that it reads."""
