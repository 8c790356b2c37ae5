"""The workbench: a JSON API over the library, and the screens in static/ that use it."""
