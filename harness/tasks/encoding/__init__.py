"""How few bits hold a position?"""
