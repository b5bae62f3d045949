"""`tournament`, for callers in Python."""

import os
from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

from harness.api.judging import delivered
from harness.api.requests import Thing, Values, request_for
from harness.errors import UsageError
from harness.games.board_arrays import as_game
from harness.loading.contestant import Code
from harness.report.tournament import page, sentences, tables
from harness.run.setup import set_up
from harness.settings import Settings
from harness.tools.tournament import entry
from harness.tools.tournament.round_robin import DEFAULT_GAPS, Format, RoundRobin
from harness.user_scripts import Convention
from strategies import Game

if TYPE_CHECKING:
    import pandas as pd


def tournament(
    game: Game | str,
    *things: Thing,
    openings: int | None = None,
    move_time: float | None = None,
    against: Thing | None = None,
    sprt: bool | tuple[float, float] | None = None,
    rivals: bool = True,
    convention: Convention | None = None,
    quick: bool = False,
    seed: int = Settings.seed,
    timeout: float = Settings.timeout,
    memory: int = Settings.memory,
    set: Values | None = None,
    engines: Mapping[str, str] | None = None,
    out: str | os.PathLike[str] | None = None,
) -> "pd.DataFrame":
    """Play a round robin: a row for each player, the strongest first. `out` is a folder for the report and the games.

    The built-in selectors join in, unless you name some or `rivals` is false. `attrs["left_out"]` of the table says
    who could not play, and why. With `against`, only the pairs that hold that player meet. With `sprt`, which is true
    or two gaps in Elo, two players play until one gap is accepted; `attrs["sprt"]` then has the `result`.
    """
    import pandas as pd

    request = request_for("tournament", games=as_game(game), **locals())
    form = Format(openings=openings, rivals=rivals, against=_opponent(against), gaps=_gaps(sprt))
    with set_up(request, out) as setup:
        round_robin = setup.load(partial(RoundRobin, form=form))
        results = delivered(round_robin.carry_out(setup.journal), setup, page.render)
    frame = pd.DataFrame(map(tables.record, results.players))
    frame.attrs["left_out"] = [asdict(each) for each in results.left_out]
    if results.sprt:
        frame.attrs["sprt"] = asdict(results.sprt) | {"answer": sentences.headline(results)}
    return frame


def _opponent(against: Thing | None) -> Code | str | None:
    if against is None:
        return None
    if isinstance(against, str | os.PathLike):
        return entry.named(os.fspath(against))
    return request_for("tournament", [against]).given[0]


def _gaps(sprt: object) -> tuple[float, float] | None:
    match sprt:
        case None | False:
            return None
        case True:
            return DEFAULT_GAPS
        case (int() | float() as elo0, int() | float() as elo1):
            return float(elo0), float(elo1)
    raise UsageError(f"sprt must be True or two gaps in Elo, such as (0, 50), not {sprt!r}")
