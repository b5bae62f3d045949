"""Running a script's definitions without its side effects."""
