"""The three engines: columns, Saxon and BaseX."""
