"""An exact solver for m,n,k games of up to 64 cells. Importing it is light; the first `Prover` compiles it."""

from strategies.proving.prover import MAX_CELLS, SOLO_NODES, Prover

__all__ = ["MAX_CELLS", "SOLO_NODES", "Prover"]
