"""Runs a server's tasks on a confined database, in processes that can be stopped."""
