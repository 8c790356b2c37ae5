"""Finds a page's list without examples, and writes the query that reads it.

groups → evidence → ranking choose the records, or data_lists in JSON and XML;
locating and kinds write the path to them;
alignment → tidying → naming make their columns; finder puts the query together.
Every tuned number is in weights.
"""

from pagebase.learn.records.finder import Records, Region, find_records

__all__ = ["Records", "Region", "find_records"]
