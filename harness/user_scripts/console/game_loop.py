"""Whether a script has a game loop, and whether that can be played."""

import ast
import sys
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

from harness.user_scripts.console.checkpoints import Checkpointed
from harness.user_scripts.console.program import CannotPlay
from harness.user_scripts.console.search import GameLoop, find_modes
from harness.user_scripts.execution import guard, source
from harness.user_scripts.execution.importing import MISSING
from harness.user_scripts.execution.safe_builtins import INTERFACES

_SECONDS_IF_UNLIKELY = 1.0
"""For a script that imports a package for windows or the like, and reads lines too."""
_READS = frozenset(
    """input raw_input stdin Prompt IntPrompt prompt inputInt inputNum inputStr inputMenu inputChoice get_int get_string
    questionary""".split()  # noqa: SIM905
)


def find_game_loop(path: Path, seconds: float = 12.0) -> GameLoop | None:
    """None for a file with no game loop, which is then not run."""
    own = _parsed(path, path)
    trees = [own, *_beside(path, own, {path})] if _runs_something(own) else [own]
    names = {getattr(node, "id", getattr(node, "attr", "")) for tree in trees for node in _reads(tree)}
    imported = sorted({module.partition(".")[0] for tree in trees for module in _imports(tree)})
    local = {name for name in imported if _is_own(path.with_name(f"{name}.py")) and name != "graphics"}
    elsewhere = next((f"{INTERFACES[name]} ({name})" for name in imported if name in INTERFACES.keys() - local), "")
    if not names & _READS:
        obstacle = elsewhere or (_missing_module(path, imported) if len(trees) == 1 and _is_a_launcher(own) else "")
        return GameLoop(obstacle=obstacle) if obstacle else None
    if "raw_input" in names and "input" not in names:
        return GameLoop(obstacle="it is written for Python 2")
    try:
        with closing(Checkpointed(path)) as script:
            loop = find_modes(script, seconds, _SECONDS_IF_UNLIKELY if elsewhere else seconds)
    except CannotPlay as obstacle:
        loop = GameLoop(obstacle=str(obstacle))
    return GameLoop(obstacle=elsewhere) if elsewhere and not loop.controls else loop


def _is_own(path: Path) -> bool:
    return path.exists() and guard.is_own(path)


def _parsed(path: Path, script: Path) -> ast.Module:
    """A file that cannot be read is reported by whatever looks for its functions."""
    try:
        return source.parse(*source.read_module(path, script))
    except (OSError, SyntaxError, ValueError):
        return ast.Module([], [])


def _runs_something(tree: ast.Module) -> bool:
    """Only then can a game that is written in another module start from this one."""
    return any(
        isinstance(inner, ast.Call)
        for node in tree.body
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        for inner in ast.walk(node)
    )


def _is_a_launcher(tree: ast.Module) -> bool:
    """It defines nothing but a `main`, so any game is in what it imports."""
    defined = {node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    return defined <= {"main"} and _runs_something(tree)


def _missing_module(script: Path, imported: list[str]) -> str:
    missing = (name for name in imported if name and not (_is_own(script.with_name(name)) or find_spec(name)))
    return next((f"it needs the module `{name}`, {MISSING}" for name in missing), "")


def _reads(tree: ast.Module) -> list[ast.expr]:
    """What it calls or renames, and the attributes that it uses: a mere variable called `input` reads nothing."""
    nodes = list(ast.walk(tree))
    used = [
        node.value for node in nodes if isinstance(node, ast.Attribute) and node.attr in ("ask", "readline", "select")
    ]
    streams = [node for node in nodes if isinstance(node, ast.Attribute) and node.attr == "stdin"]
    aliased = [node.value for node in tree.body if isinstance(node, ast.Assign)]
    return [*(node.func for node in nodes if isinstance(node, ast.Call)), *used, *streams, *aliased]


def _imports(tree: ast.Module) -> list[str]:
    modules = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules += [node.module or "", *(f"{node.module or ''}.{alias.name}" for alias in node.names)]
    return modules


def _beside(script: Path, tree: ast.Module, seen: set[Path]) -> list[ast.Module]:
    """The script's own modules, and theirs, also where they are imported by way of its package or a subfolder."""
    trees = []
    for module in _imports(tree):
        if module.partition(".")[0] in sys.stdlib_module_names:
            continue
        name = f"{module.strip('.').removeprefix(script.parent.name + '.').replace('.', '/')}.py"
        found = {*script.parent.glob(name), *script.parent.glob(f"*/{name}")} if "*" not in name else set()
        for path in {*filter(guard.is_own, found), *source.modules_written_by(script) & {script.parent / name}} - seen:
            seen.add(path)
            trees += [inner := _parsed(path, script), *_beside(script, inner, seen)]
    return trees
