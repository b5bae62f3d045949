"""Orders of the nine moves, labelled with who wins and when."""
