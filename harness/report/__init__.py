"""Terminal output, charts, the page and exports, all made from results alone."""
