"""Has this move won?"""
