"""Running jobs on an existing Dask cluster."""
