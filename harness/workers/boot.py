"""The script that a worker starts from. It imports the `harness` that it belongs to, whatever is installed."""

import gc
import os
import sys

if __name__ == "__main__":
    gc.disable()  # these imports make no garbage, and looking for some would take a tenth of their time
    sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__)))))
    import harness  # noqa: F401

    del sys.path[0]

    from pathlib import Path

    from harness.workers.serve import main

    gc.freeze()
    gc.enable()
    main(Path(sys.argv.pop()))
