"""Labelled data: export it from ground truth, audit other people's, and teach it to a network."""
