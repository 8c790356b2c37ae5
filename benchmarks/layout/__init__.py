"""What the layout of rendered pages gains."""
