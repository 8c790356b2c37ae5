"""What the workers do. Each task takes the database first; what it gives is pickled."""
