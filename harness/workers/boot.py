"""The script that a worker starts from. It imports the `harness` that it belongs to, whatever is installed."""

import os
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__)))))
    import harness  # noqa: F401

    del sys.path[0]

    from pathlib import Path

    from harness.workers.serve import main

    folder = Path(sys.argv.pop())
    main(folder)
