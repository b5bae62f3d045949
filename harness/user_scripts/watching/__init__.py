"""Running a program as its user would, and noting the calls that it makes."""
