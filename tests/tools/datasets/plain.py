"""Plain twins of what the package does with arrays."""

LINES = ("123", "456", "789", "147", "258", "369", "159", "357")


def label_of(cells):
    """The label of a list such as "123456789"."""
    if len(set(cells)) < 9:
        return "0000"
    for made in range(1, 10):
        own = cells[(made - 1) % 2 : made : 2]
        if any(set(line) <= set(own) for line in LINES):
            return f"11{(made - 1) % 2}{len(own)}"
    return "1009"


def found(log):
    """How many problems there are of each kind that has any."""
    return {kind.value: count for kind, count in log.counts.items() if count}
