"""Outlines a database: its kinds of page, what each holds, and the near-duplicates.

survey reads all pages from the index: scanning → grouping → duplicates and selectors.
contents, with lists and values, then studies a sample of each kind. The catalog keeps both answers.
Every tuned number is in weights.
"""

from pagebase.learn.describe.description import Description, Kind

__all__ = ["Description", "Kind"]
