"""The workbench beside the library."""
