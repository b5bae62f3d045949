import os
import sys

if __name__ == "__main__":
    # `python -m` puts the working directory first on the path, where a user's random.py would hide the real one.
    sys.path[:] = [entry for entry in sys.path if entry not in ("", os.getcwd())]

    from harness.cli import main

    sys.exit(main())
