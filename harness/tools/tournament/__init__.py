"""A round robin among selectors: the openings, the games and the standings."""
