"""The ways in which people's functions take a board and give an answer."""
