"""Finished 3x3 boards, labelled with whether X has won."""
