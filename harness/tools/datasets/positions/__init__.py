"""Positions, labelled with their values and best moves."""
