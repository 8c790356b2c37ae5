"""Runs any XQuery 3.1 query on SaxonC-HE, in a worker process."""
