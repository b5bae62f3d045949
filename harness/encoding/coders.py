"""Finding the codec that `--codec` names, and putting it to work: ours in this process, any other in a worker."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from harness.encoding.hexlines import Coder
from harness.errors import UsageError, suggestion
from harness.home import STRATEGIES
from harness.loading import native
from harness.loading.entrant import Code, Entrant
from harness.settings import Settings
from harness.terms import Task
from harness.workers import coding
from harness.workers.worker import WorkerFailure, start
from strategies import CHESS, Codec, Game


@contextmanager
def open_coder(name: str | None, game: Game, settings: Settings) -> Iterator[Coder]:
    name = name or ("prefix" if game == CHESS else "base3")
    if cls := _strict_built_in(name.lower()):
        _require_support(cls.name, game, cls.supports(game))
        codec = cls(game)
        encode, decode = partial(coding.encode_all, codec), partial(coding.decode_all, codec)
        yield Coder(cls.name, game, cls.keeps, cls.padding, encode, decode, strict=True)
        return
    entrant = _find(name, game, settings)
    try:
        with start(entrant.code, game, settings) as writer, start(entrant.code, game, settings) as reader:
            declared = writer.call(coding.declare)
            reader.call(coding.declare)
            yield Coder(
                entrant.name,
                game,
                declared.keeps,
                declared.padding,
                encode=lambda positions: writer.call(coding.encode, positions),
                decode=lambda codes: reader.call(coding.decode, codes),
                strict=False,
            )
    except WorkerFailure as failure:
        raise UsageError(f"cannot use the codec {entrant.name}. {failure}") from None


def _strict_built_in(name: str) -> type[Codec] | None:
    """Ours are named after their files, so the usual case needs no search and no worker."""
    for file in (STRATEGIES / "codecs").glob("*.py"):
        if file.stem.replace("_", "-") == name:
            module = native.execute(Code(path=str(file), module=f"strategies.codecs.{file.stem}"))
            for cls in native.contestants(module).values():
                if issubclass(cls, Codec) and cls.name == name and cls._strict:
                    return cls
    return None


def _find(name: str, game: Game, settings: Settings) -> Entrant:
    is_path = ".py" in name or Path(name).is_file()
    entrants = _entrants([name] if is_path else [], game, settings)
    codecs = [entrant for entrant in entrants if entrant.task is Task.ENCODING]
    found = codecs if is_path else [entrant for entrant in codecs if entrant.name.lower() == name.lower()]
    if not found and is_path:
        cause = next((entrant.message for entrant in entrants if entrant.message), "It defines no subclass of Codec.")
        raise UsageError(f"cannot use {name} as a codec. {cause}")
    if not found:
        names = [entrant.name for entrant in codecs if game in entrant.games]
        choice = f" For {game} there are: {', '.join(names)}." if names else ""
        raise UsageError(f"there is no codec {name!r}.{suggestion(name, names) or choice}")
    able = [entrant for entrant in found if game in entrant.games]
    _require_support(found[0].name, game, bool(able))
    if len(able) > 1:
        choices = " or ".join(f"{entrant.source}:{entrant.code.attribute}" for entrant in able)
        raise UsageError(f"{name} names {len(able)} codecs for {game}. Choose one with --codec {choices}")
    return able[0]


def _require_support(name: str, game: Game, supported: bool) -> None:
    if not supported:
        raise UsageError(f"{name} does not encode {game}. See mnk-harness list.")


def _entrants(paths: list[str], game: Game, settings: Settings) -> list[Entrant]:
    from harness.loading import foreign, roster, sources  # only a user's codec pays for importing these

    codes = sources.named(paths) if paths else [*sources.built_in(), *sources.local(), *sources.installed()]
    jobs = roster.survey_jobs(
        codes, lambda some: roster.SurveyJob(some, (game,), (game,), foreign.Convention(), settings)
    )
    return [entrant for job in jobs for entrant in job.run()]
