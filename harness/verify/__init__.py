"""Cases, their comparison with truth, and the shortest counterexample."""
