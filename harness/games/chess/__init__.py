"""The judge's own chess: reading positions, and reaching them by legal play. It shares nothing with the codecs."""
