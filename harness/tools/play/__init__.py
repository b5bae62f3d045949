"""A game in the terminal against a selector."""
