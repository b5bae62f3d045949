"""A tournament's tables, chart, page and terminal output, made from its results alone."""
