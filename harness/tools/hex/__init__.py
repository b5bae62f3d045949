"""Positions to hex strings and back."""
