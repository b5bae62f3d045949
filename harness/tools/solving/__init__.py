"""Exact answers for users: choosing between the table, the prover and the solvers of the games that twist."""
