"""Finding the codec that `--codec` names, and putting it to work: ours in this process, any other in a worker."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from harness.errors import UsageError, suggestion
from harness.loading import native
from harness.loading.contestant import Code, Contestant
from harness.settings import Settings
from harness.system.paths import STRATEGIES
from harness.tasks.encoding import in_worker
from harness.terms import Task
from harness.tools.hex.convert import Coder
from harness.workers.worker import WorkerFailure, start
from strategies import CHESS, Codec, Game


@contextmanager
def open_coder(name: str | None, game: Game, settings: Settings) -> Iterator[Coder]:
    name = name or ("prefix" if game == CHESS else "base3")
    if cls := _strict_built_in(name.lower()):
        _require_support(cls.name, game, cls.supports(game))
        codec = cls(game)
        encode, decode = partial(in_worker.encode_all, codec), partial(in_worker.decode_all, codec)
        yield Coder(cls.name, game, cls.keeps, cls.padding, encode, decode, strict=True)
        return
    contestant = _find(name, game, settings)
    try:
        with start(contestant.code, game, settings) as writer, start(contestant.code, game, settings) as reader:
            declared = writer.call(in_worker.declare)
            reader.call(in_worker.declare)
            yield Coder(
                contestant.name,
                game,
                declared.keeps,
                declared.padding,
                encode=lambda positions: writer.call(in_worker.encode, positions),
                decode=lambda codes: reader.call(in_worker.decode, codes),
                strict=False,
            )
    except WorkerFailure as failure:
        raise UsageError(f"cannot use the codec {contestant.name}. {failure}") from None


def _strict_built_in(name: str) -> type[Codec] | None:
    """Ours are named after their files, so the usual case needs no search and no worker."""
    for file in (STRATEGIES / "codecs").glob("*.py"):
        if file.stem.replace("_", "-") == name:
            module = native.execute(Code(path=str(file), module=f"strategies.codecs.{file.stem}"))
            for cls in native.contestants(module).values():
                if issubclass(cls, Codec) and cls.name == name and cls._strict:
                    return cls
    return None


def _find(name: str, game: Game, settings: Settings) -> Contestant:
    is_path = ".py" in name or Path(name).is_file()
    contestants = _contestants([name] if is_path else [], game, settings)
    codecs = [contestant for contestant in contestants if contestant.task is Task.ENCODING]
    found = codecs if is_path else [contestant for contestant in codecs if contestant.name.lower() == name.lower()]
    if not found and is_path:
        cause = next(
            (contestant.message for contestant in contestants if contestant.message), "It defines no subclass of Codec."
        )
        raise UsageError(f"cannot use {name} as a codec. {cause}")
    if not found:
        names = [contestant.name for contestant in codecs if game in contestant.games]
        choice = f" For {game} there are: {', '.join(names)}." if names else ""
        raise UsageError(f"there is no codec {name!r}.{suggestion(name, names) or choice}")
    able = [contestant for contestant in found if game in contestant.games]
    _require_support(found[0].name, game, bool(able))
    if len(able) > 1:
        choices = " or ".join(f"{contestant.source}:{contestant.code.attribute}" for contestant in able)
        raise UsageError(f"{name} names {len(able)} codecs for {game}. Choose one with --codec {choices}")
    return able[0]


def _require_support(name: str, game: Game, supported: bool) -> None:
    if not supported:
        raise UsageError(f"{name} does not encode {game}. See mnk-harness list.")


def _contestants(paths: list[str], game: Game, settings: Settings) -> list[Contestant]:
    from harness import user_scripts  # only a user's codec pays for importing these
    from harness.loading import sources
    from harness.run.discovery import naming

    codes = sources.named(paths) if paths else [*sources.built_in(), *sources.local(), *sources.installed()]
    jobs = naming.discovery_jobs(
        codes, lambda some: naming.DiscoveryJob(some, (game,), (game,), user_scripts.Convention(), settings)
    )
    return [contestant for job in jobs for contestant in job.run()]
