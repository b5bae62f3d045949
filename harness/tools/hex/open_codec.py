"""Finding the codec that `--codec` names, and putting it to work: ours in this process, any other in a worker."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from harness.errors import UsageError
from harness.loading import native
from harness.loading.contestant import Code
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
    from harness.run.discovery.find import find  # only a user's codec pays for importing this

    contestant = find(name, Task.ENCODING, game, settings)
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


def _require_support(name: str, game: Game, supported: bool) -> None:
    if not supported:
        raise UsageError(f"{name} does not encode {game}. See mnk-harness list.")
