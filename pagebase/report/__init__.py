"""Views, their runs and checks, exports and jobs."""
