"""The contestants of a run: found by workers, told apart by name, and narrowed by `--only`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from harness.errors import UsageError, suggestion
from harness.home import OWN_MODULES, STRATEGIES
from harness.loading import companions
from harness.loading.entrant import Code, Entrant
from harness.loading.foreign import Convention
from harness.loading.survey import survey
from harness.settings import Settings
from harness.terms import Task, Verdict
from harness.workers.worker import Worker, WorkerFailure
from strategies import Game


@dataclass(frozen=True)
class SurveyJob:
    """Look into some files in one worker. Each file of a user's gets a job of its own."""

    codes: tuple[Code, ...]
    candidates: tuple[Game, ...]
    asked: tuple[Game, ...]
    convention: Convention
    settings: Settings

    def run(self) -> list[Entrant]:
        found, worker = [], Worker(self.settings)
        try:
            for code in self.codes:
                worker = worker if worker.is_alive else Worker(self.settings)
                found += self._survey(worker, code)
        finally:
            worker.close()
        return found

    def _survey(self, worker: Worker, code: Code) -> list[Entrant]:
        worker.code = code
        try:
            found = worker.call_patiently(survey, code, self.candidates, self.asked, self.convention)
        except WorkerFailure as failure:
            verdict = Verdict.CRASHED if failure.verdict.is_fault else failure.verdict
            name = code.shown or Path(code.path or "").stem
            return [
                Entrant(name=name, code=code, task=None, refusal=verdict, message=f"It could not be loaded. {failure}")
            ]
        return [replace(entrant, digest=digest(entrant.code)) for entrant in found]


def survey_jobs(codes: Iterable[Code], job: Callable[[tuple[Code, ...]], SurveyJob]) -> list[SurveyJob]:
    """A file that is reached twice is surveyed once."""
    unique: dict[object, Code] = {}
    for code in codes:
        unique.setdefault((code.path or code.module or code.pickled, code.attribute), code)
    ours = tuple(code for code in unique.values() if code.shown is None)
    return ([job(ours)] if ours else []) + [job((code,)) for code in unique.values() if code.shown is not None]


def tidied(entrants: Iterable[Entrant]) -> list[Entrant]:
    """Each contestant once, under a name of its own, without the files that only serve another."""
    unique: dict[object, Entrant] = {}
    for entrant in entrants:
        file = entrant.code.path or entrant.code.pickled or (entrant.code.shown and Path(entrant.code.shown).resolve())
        unique.setdefault((str(file), entrant.code.attribute, entrant.task), entrant)
    kept = _without_supporting_files(list(unique.values()))
    for rename in _with_path, _with_attribute, _with_task:
        counts = Counter(entrant.name for entrant in kept)
        kept = [replace(each, name=rename(each)) if counts[each.name] > 1 and each.source else each for each in kept]
    return list(_numbered(kept))


def pick(names: Sequence[str], entrants: Sequence[Entrant]) -> list[Entrant]:
    """The contestants with these names, SEARCH+CHECK pairings among them."""
    picked: dict[str, Entrant] = {}
    for name in names:
        found = _called(name, entrants)
        if not found and "+" in name:
            search, check = (_the_one(part, entrants) for part in name.split("+", 1))
            found = [pair(search, check)]
        picked |= {entrant.name: entrant for entrant in found or [_the_one(name, entrants)]}
    return list(picked.values())


def pair(search: Entrant, check: Entrant) -> Entrant:
    if not search.is_plain_search:
        raise UsageError(f"{search.name} is not a plain-Python search built on Selector, so it takes no win check")
    if check.task is not Task.WIN_CHECK or not check.has_undo:
        raise UsageError(f"a search runs only on a win check that has undo, and {check.name} is not one")
    return replace(
        search,
        name=f"{search.name}+{check.name}",
        code=replace(search.code, check=check.code),
        description=f"{search.name}, finding wins with {check.name}.",
        games=search.games & check.games,
        home=check.home,
        digest=f"{search.digest}+{check.digest}",
    )


def _called(name: str, entrants: Sequence[Entrant]) -> list[Entrant]:
    """By its full name, or else by its short name or its file, in either case."""
    return [entrant for entrant in entrants if entrant.name == name] or [
        entrant
        for entrant in entrants
        if name.lower() in (entrant.name.lower(), entrant.name.rpartition(":")[2].lower())
        or (entrant.source and name.lower() == entrant.source.lower())
    ]


def _the_one(name: str, entrants: Sequence[Entrant]) -> Entrant:
    found = _called(name, entrants)
    if len(found) > 1:
        raise UsageError(f"{name!r} could mean any of {', '.join(entrant.name for entrant in found)}")
    if found:
        return found[0]
    near = suggestion(name, [entrant.name for entrant in entrants if entrant.task])
    broken = [f" {entrant.name}: {entrant.message}" for entrant in entrants if entrant.refusal is Verdict.CRASHED]
    raise UsageError(f"no strategy is called {name!r}.{near or ' See mnk-harness list.'}{''.join(broken[:1])}")


def _with_path(entrant: Entrant) -> str:
    return entrant.name if entrant.name.startswith(f"{entrant.source}:") else f"{entrant.source}:{entrant.name}"


def _with_attribute(entrant: Entrant) -> str:
    return f"{entrant.source}:{entrant.code.attribute}" if entrant.code.attribute else entrant.name


def _with_task(entrant: Entrant) -> str:
    return entrant.name if entrant.code.pickled else f"{entrant.name} ({entrant.task})"


def _numbered(entrants: list[Entrant]) -> Iterator[Entrant]:
    """For names that nothing else tells apart, such as those of two lambdas."""
    seen: Counter[str] = Counter()
    for entrant in entrants:
        seen[entrant.name] += 1
        yield entrant if seen[entrant.name] == 1 else replace(entrant, name=f"{entrant.name} #{seen[entrant.name]}")


def _without_supporting_files(entrants: list[Entrant]) -> list[Entrant]:
    """A file with no contestant needs no row if it imports one that has, or is imported by it."""
    judged = {Path(each.code.path) for each in entrants if each.task and each.source and each.code.path}
    empty = {Path(each.code.path) for each in entrants if _is_empty(each) and each.code.path}
    folders = {path.parent for path in empty}
    used = {file for path in judged if path.parent in folders for file in companions.companions(path)}
    serving = {str(path) for path in empty if path in used or not judged.isdisjoint(companions.companions(path))}
    return [each for each in entrants if not (_is_empty(each) and each.code.path in serving)]


def _is_empty(entrant: Entrant) -> bool:
    return entrant.task is None and entrant.refusal is Verdict.UNSUPPORTED


def digest(code: Code) -> str | None:
    """A hash of the source, with all that it needs beside it."""
    if code.shown is None:
        return companions.digest([Path(code.path or "")], _digest_of_support())
    file = code.path or (code.module and code.shown)
    return companions.digest(companions.companions(Path(file))) if file else None


@cache
def _digest_of_support() -> str:
    """What the built-in strategies are built on."""
    modules = [STRATEGIES / f"{name}.py" for name in sorted(OWN_MODULES)]
    packages = [file for name in ("chess", "proving") for file in sorted((STRATEGIES / name).glob("*.py"))]
    return companions.digest([*modules, *packages, *sorted(STRATEGIES.glob("*.npz"))])
