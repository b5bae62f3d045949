import json
from dataclasses import replace

import pytest

from harness.errors import UsageError
from harness.loading.contestant import Code, Contestant
from harness.measure.machine import this_machine
from harness.report.tournament import page, saved, terminal
from harness.results import to_document, to_json
from harness.tasks.move_selection.playing.matches import GamePair
from harness.tasks.move_selection.playing.player import TimeSpent
from harness.terms import Task, Verdict
from harness.tools.tournament.standings import standings
from harness.tournament_results import LeftOut, PlayedGame, TournamentResults

HOSTILE = "=<img src=x>\x1b[2J$a$"


def tournament(pairs, names=("a", HOSTILE), **changes):
    contestants = [Contestant(name=name, code=Code(shown=name), task=Task.MOVE_SELECTION) for name in names]
    players, pairings = standings(contestants, pairs, 0)
    fields = {"game": "9x9k5", "started": "", "elapsed": 1.0, "seed": 0, "balanced": False, "move_time": 1.0}
    return TournamentResults(
        **fields | changes,
        openings=max(1, len(pairs)),
        environment=this_machine(),
        players=tuple(players),
        pairings=tuple(pairings),
        games=tuple(game for pair in pairs for game in pair.games),
    )


def won_twice(first, second):
    """`a` wins as X on the board, and as O by forfeit."""
    moves = first, second, 72, 63, 73, 64, 74, 65, 75, 66, 76
    games = PlayedGame("a", HOSTILE, moves, 2, 1), PlayedGame(HOSTILE, "a", moves[:2], 2, -1, f"It said {HOSTILE}.")
    return GamePair(games, (TimeSpent(0.5, 5), TimeSpent(0.001, 4)))


@pytest.fixture(scope="module")
def results():
    left_out = LeftOut(HOSTILE + "2", Verdict.CRASHED, HOSTILE, "x.py")
    return tournament([won_twice(cell, cell + 1) for cell in range(8)], left_out=(left_out,))


def test_the_page_has_standings_a_chart_and_games_and_names_stay_text(results, capsys):
    files = page.render(results, ["svg"])
    html = files["index.html"].decode()
    assert "a is the strongest." in html
    assert "Forfeits count as losses" in html
    assert html.count("16–0–0") == 3  # the standings, the cross table and the games
    assert html.count('class="stepper"') == 16
    assert "Elo against time per move" in html
    terminal.print_tournament(results)
    assert "\x1b[2J" not in capsys.readouterr().out + html
    assert b"<img" not in files["index.html"] + files["elo-9x9k5.svg"]
    assert b"\n'=<img" in files["standings.csv"]
    assert b"+" in files["tables.tex"]


def test_the_page_stays_small_and_keeps_the_one_upset():
    pairs = [won_twice(first, second) for first in range(30) for second in range(30, 60)]
    upset = PlayedGame(HOSTILE, "a", pairs[-1].games[0].moves, 2, 1)
    pairs[-1] = replace(pairs[-1], games=(pairs[-1].games[0], upset))
    html = page.render(tournament(pairs), ["svg"])["index.html"].decode()
    assert len(html) < 600_000
    assert "120 of the 1,800 games" in html
    assert html.count("$ as X won after 11 moves") == 1


def test_repeats_are_owned_up_to(capsys):
    terminal.print_tournament(tournament([won_twice(0, 1)] * 50))
    said = " ".join(capsys.readouterr().out.split())
    assert "had 1 of the 50 openings counted" in said
    assert "do not show that any player is stronger" in said


def test_a_tournament_stopped_before_any_game_can_be_drawn():
    html = page.render(tournament([], names="abc", partial=True))["index.html"].decode()
    assert "No game was finished." in html


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_tournament_opens_whole(results, tmp_path, encoding):
    (tmp_path / "results.json").write_text(to_json(results), encoding, newline="\r\n")
    assert saved.is_tournament(tmp_path)
    assert saved.load(tmp_path) == results


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda document: document.update(format=2), "newer than this release"),
        (lambda document: document.update(game="3x3"), "not a legal move"),
        (lambda document: document.update(pairings=[]), "pairings"),
        (lambda document: document.pop("players"), "players"),
        (lambda document: document["games"][0].update(result=-1), "game 1 do not give its result"),
        (lambda document: document["games"][0].update(x="nobody"), "nobody"),
        (lambda document: document["players"][0].update(seconds=-1), "impossible"),
        (lambda document: document.update(elapsed=float("nan")), "Out of range"),
    ],
)
def test_a_damaged_file_gets_one_message(results, tmp_path, damage, message):
    damage(document := to_document(results))
    (tmp_path / "results.json").write_text(json.dumps(document))
    with pytest.raises(UsageError, match=message):
        saved.load(tmp_path)
