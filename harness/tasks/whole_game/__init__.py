"""Playing a console program from start to end, and checking how it scores each game."""
