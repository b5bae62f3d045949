"""Working out which functions of a script to judge, and how to call them."""
