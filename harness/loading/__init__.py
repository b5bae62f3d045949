"""From a path, a module or a pickle to a strategy's class."""
