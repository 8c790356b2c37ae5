"""The page-local part of a query, on the workers of a Dask cluster."""
