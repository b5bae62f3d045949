"""Giving each contestant that was found a name of its own, and finding it again by a name that the user typed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from harness.errors import UsageError, suggestion
from harness.loading import dependencies
from harness.loading.contestant import Contestant, pair
from harness.terms import Verdict


def tidied(contestants: Iterable[Contestant]) -> list[Contestant]:
    """Each contestant once, under a name of its own, without the files that only serve another."""
    unique: dict[object, Contestant] = {}
    for contestant in contestants:
        code = contestant.code
        file = code.path or code.pickled or (code.shown and Path(code.shown).resolve())
        unique.setdefault((str(file), code.attribute, contestant.task), contestant)
    kept = _without_supporting_files(_each_function_once(list(unique.values())))
    named = _giving_way_to_users([each for each in kept if not each.is_game_loop])
    for rename in _with_path, _with_attribute, _with_task:
        counts = Counter(contestant.name for contestant in named)
        named = [replace(each, name=rename(each)) if counts[each.name] > 1 and each.source else each for each in named]
    numbered = _numbered(named)
    return [each if each.is_game_loop else next(numbered) for each in kept]


def pick(names: Sequence[str], contestants: Sequence[Contestant]) -> list[Contestant]:
    """The contestants with these names, SEARCH+CHECK pairings among them."""
    picked: dict[str, Contestant] = {}
    for name in names:
        found = _called(name, contestants)
        if not found and "+" in name:
            search, check = (the_one(part, contestants) for part in name.split("+", 1))
            found = [pair(search, check)]
        picked |= {contestant.name: contestant for contestant in found or [the_one(name, contestants)]}
    return list(picked.values())


def _called(name: str, contestants: Sequence[Contestant]) -> list[Contestant]:
    """By its full name; else by its short name or its file, in either case; else by its file's stem."""

    def other_names(each: Contestant) -> tuple[str, ...]:
        return each.name, (each.variant_of or each.name).rpartition(":")[2], each.source or each.name

    return (
        [each for each in contestants if name in (each.name, each.variant_of)]
        or [each for each in contestants if name.lower() in map(str.lower, other_names(each))]
        or [each for each in contestants if each.source and name.lower() == Path(each.source).stem.lower()]
    )


def the_one(name: str, contestants: Sequence[Contestant]) -> Contestant:
    found = _called(name, contestants)
    if len(found) > 1:
        raise UsageError(f"{name!r} could mean any of {', '.join(contestant.name for contestant in found)}")
    if found:
        return found[0]
    near = suggestion(name, [contestant.name for contestant in contestants if contestant.task])
    broken = (f" {each.name}: {each.message}" for each in contestants if each.refusal is Verdict.CRASHED)
    raise UsageError(f"no strategy is called {name!r}.{near or ' See mnk-harness list.'}{next(broken, '')}")


def _giving_way_to_users(contestants: list[Contestant]) -> list[Contestant]:
    taken = {each.name for each in contestants if each.source}
    return [
        replace(each, name=f"built-in:{each.name}") if each.name in taken and not each.source else each
        for each in contestants
    ]


def _with_path(contestant: Contestant) -> str:
    prefix = f"{contestant.source}:"
    return prefix + contestant.name.removeprefix(prefix)


def _with_attribute(contestant: Contestant) -> str:
    return f"{contestant.source}:{contestant.code.attribute}" if contestant.code.attribute else contestant.name


def _with_task(contestant: Contestant) -> str:
    return contestant.name if contestant.code.pickled else f"{contestant.name} ({contestant.task})"


def _numbered(contestants: list[Contestant]) -> Iterator[Contestant]:
    """For names that nothing else tells apart, such as those of two lambdas."""
    seen: Counter[str] = Counter()
    for contestant in contestants:
        seen[contestant.name] += 1
        number = seen[contestant.name]
        yield replace(contestant, name=f"{contestant.name} #{number}") if number > 1 else contestant


def _each_function_once(contestants: list[Contestant]) -> list[Contestant]:
    """A function may be found both in its own file and through one that imports it. A judged one is preferred."""
    shared = {(each.defined_in, each.task) for each in contestants if each.defined_in}
    judged = {(each.defined_in or each.code.path, each.task) for each in contestants if not each.refusal}
    seen, dropped = set(), set()
    for each in sorted(contestants, key=lambda each: (bool(each.refusal), bool(each.defined_in))):
        home = each.defined_in or each.code.path, each.task
        if home in shared and ((home, each.code.attribute) in seen or (each.refusal and home in judged)):
            dropped.add(id(each))
        seen.add((home, each.code.attribute))
    return [each for each in contestants if id(each) not in dropped]


def _without_supporting_files(contestants: list[Contestant]) -> list[Contestant]:
    """A file with no contestant needs no row if it imports one that has, or is imported by it."""
    judged = {Path(each.code.path) for each in contestants if _is_judged(each) and each.code.path}
    empty = {Path(each.code.path) for each in contestants if _is_empty(each) and each.code.path}
    folders = {path.parent for path in empty}
    codes = {Path(each.code.path): each.code for each in contestants if each.code.path}
    uses = {path: dependencies.files_used_by(codes[path]) for path in judged | empty if path.parent in folders}
    used = {file for path in judged for file in uses.get(path, ())}
    serving = {str(path) for path in empty if path in used or not judged.isdisjoint(uses[path])}
    return [each for each in contestants if not (_is_empty(each) and each.code.path in serving)]


def _is_judged(contestant: Contestant) -> bool:
    return bool(contestant.task and contestant.source) and not (contestant.is_game_loop and contestant.refusal)


def _is_empty(contestant: Contestant) -> bool:
    return contestant.task is None and contestant.refusal is Verdict.UNSUPPORTED
