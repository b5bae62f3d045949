from pathlib import Path

from strategies.win_checks.neural import Neural


class MyNeural(Neural):
    """A network with weights of your own."""

    weights = Path(__file__).with_name("weights.npz")
