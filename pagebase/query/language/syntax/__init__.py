"""The XQuery 3.1 parser and its syntax tree."""
