"""What loads and queries cost the client and the workers of a Dask cluster."""
