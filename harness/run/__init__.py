"""One run, from the request to the results: load, verify, measure."""
