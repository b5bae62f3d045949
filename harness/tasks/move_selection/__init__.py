"""Which move should be played?"""
