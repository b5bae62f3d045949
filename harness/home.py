"""Where our two packages live, whatever else on the path has their names."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

HARNESS = Path(__file__).resolve().parent
STRATEGIES = HARNESS.parent / "strategies"


def claim_strategies() -> None:
    """Make `import strategies` mean the package beside this one, even where the user has one of their own."""
    ours = STRATEGIES / "__init__.py"
    imported = getattr(sys.modules.get("strategies"), "__file__", None)
    if imported and Path(imported).resolve() == ours:
        return
    for name in [name for name in sys.modules if name.partition(".")[0] == "strategies"]:
        del sys.modules[name]
    spec = spec_from_file_location("strategies", ours)
    assert spec is not None
    assert spec.loader is not None
    sys.modules["strategies"] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
