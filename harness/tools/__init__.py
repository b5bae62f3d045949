"""The commands that are no run: solving, play, census, data sets and hex."""
