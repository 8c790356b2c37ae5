"""What makes a run's rows look wrong."""
