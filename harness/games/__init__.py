"""The judge's own rules and notation, a module for each game family."""
