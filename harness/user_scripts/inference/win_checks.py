"""Finding a program's win check: which functions are tried on which boards, and what is made of the chosen one."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from harness.terms import Task
from harness.user_scripts.conventions.boards import CellSet
from harness.user_scripts.conventions.calls import LAST_MOVE, Call
from harness.user_scripts.conventions.observe import Channel
from harness.user_scripts.conventions.options import Role
from harness.user_scripts.conventions.reading import BoardCheck, Doubt, WinQuery
from harness.user_scripts.conventions.win_answers import Meaning
from harness.user_scripts.execution.step_limit import OutOfCpuTime
from harness.user_scripts.inference import messages, sizes, win_rule
from harness.user_scripts.inference.name_hints import CHOOSER, hinted_roles
from harness.user_scripts.inference.plans import Origin
from harness.user_scripts.inference.search import Evidence
from harness.user_scripts.inference.win_choice import MORE_THAN_A_PART, choose, is_whole, prefers_the_move
from harness.user_scripts.inference.win_examiner import TrialSize, WinExaminer
from harness.user_scripts.inference.win_trials import MOSTLY_RIGHT, WinTrial, faults_of
from harness.user_scripts.interface import FoundFunction
from harness.user_scripts.outline import Routine
from strategies import Game

_CONFIRMING_ROUNDS, _CELLS_TO_CONFIRM = 12, 36
"""On a small board the chosen check gets more probes, so that its rarer answers are known too."""
_FEW_ROUTINES = 4
"""In a file with so few functions, any of them is worth a trial on the usual boards."""


class WinCheckFinder:
    def __init__(self, evidence: Evidence, routines: list[Routine], is_named: bool) -> None:
        self._evidence, self._outline, self._is_named = evidence, evidence.outline, is_named
        every = (WinExaminer(evidence, routine, is_named) for routine in routines)
        self._examiners = [each for each in every if each.is_called_a_check or not self._outline.searches(each.routine)]
        self._examiners.sort(key=lambda each: not each.is_meant)
        self._trials: dict[WinExaminer, WinTrial] = {}
        """The best of each function so far."""
        self.call: Call | None = None
        """The likeliest reading, once one is found. It shows how the board is kept."""
        self.is_right = False
        self.doubt_of_size: Doubt | None = None

    def finding(self) -> FoundFunction | None:
        chosen = self._examine(self._on_own_boards)
        if played := self._by_its_own_game(chosen):
            return self._finding(played)
        if not any(trial.plan.origin < Origin.DECLARED or trial.is_surely_a_check for trial in chosen):
            chosen = self._examine(self._on_usual_boards)
        if not (chosen and (self._is_named or (chosen[0].faults and chosen[0].plan.is_seen))):
            moves = self._in_turn(partial(_making_the_move, chosen))
            chosen = next(([trial] for trial in moves), chosen)
        if not chosen:
            return win_rule.unreadable(self._examiners)
        self.call = chosen[0].call
        return self._finding(chosen)

    def _in_turn(self, best_trial: Callable[[WinExaminer], WinTrial | None]) -> Iterator[WinTrial]:
        """Give each function its turn. Time may run out once a check is found, or the likely ones have had theirs."""
        for examiner in self._examiners:
            try:
                yield from filter(None, [best_trial(examiner)])
            except OutOfCpuTime:
                is_unlikely = self._examiners[0].is_meant and not examiner.is_meant
                if not (is_unlikely or any(trial.is_surely_a_check for trial in self._trials.values())):
                    raise
                self._evidence.deadline.restart()  # what is left to do is brief
                return

    def _examine(self, best_trial: Callable[[WinExaminer], WinTrial | None]) -> list[WinTrial]:
        for trial in self._in_turn(best_trial):
            self._trials[trial.examiner] = trial
        chosen = choose([*self._trials.values()])
        self.call = chosen[0].call if chosen else None
        return chosen

    def _on_own_boards(self, examiner: WinExaminer) -> WinTrial | None:
        """Once a whole check is found, most others get a glance at best. One of them may be a faulty second check."""
        routine, usage, calls = examiner.routine, examiner.usage, self._outline.calls
        found = [trial for trial in self._trials.values() if trial.examiner.is_meant and is_whole(trial)]
        related = [trial for trial in found if calls(routine, trial.routine) or calls(trial.routine, routine)]
        if examiner.is_meant:
            is_explained = any(not trial.faults and calls(trial.routine, routine) for trial in found)
            return examiner.on_own_boards(TrialSize.GLANCE if is_explained else TrialSize.FULL)
        if not found:
            return examiner.on_own_boards(TrialSize.SOME)
        is_worth_it = (not usage.is_told_a_cell if usage else related) and not CHOOSER.search(routine.words)
        return examiner.on_own_boards(TrialSize.GLANCE) if is_worth_it else None

    def _on_usual_boards(self, examiner: WinExaminer) -> WinTrial | None:
        """Where the program's own boards gave a check, only a faultless reading replaces it."""
        own, chosen = self._trials.get(examiner), choose([*self._trials.values()])
        is_lost = all(
            each.plan.guesses_the_board and (each.faults or not each.examiner.is_called_a_check) for each in chosen
        )
        takes_board = any(Role.BOARD in hinted_roles(each.name) for each in examiner.routine.parameters.values())
        is_wanted = examiner.is_called_a_check or (is_lost and (takes_board or len(self._examiners) <= _FEW_ROUTINES))
        usual = examiner.on_usual_boards() if is_wanted and not examiner.usage else None
        if not usual or (own and own.call.game.k > 3 and own.call.game.cells > usual.call.game.cells):
            return None  # a smaller board than its own could only hide a fault at the edge
        if isinstance(form := usual.call.form, CellSet):
            is_better = (is_lost or not usual.faults) and not ("flags" in form.container and self._has_one_board(usual))
        else:
            is_better = is_lost and (own is None or usual.beats(own))
        return usual if is_better else None

    def _has_one_board(self, trial: WinTrial) -> bool:
        """Code that forgets O passes for a check of X's flags, but it is given one and the same board for both."""
        names = [trial.routine.name_of(place) for place, value in trial.call.inputs if value is Role.BOARD]
        sites = self._outline.call_sites(trial.routine)
        passed = {ast.unparse(site[name]) for site in sites for name in names if name in site}
        is_called_one = any(Role.BOARD in hinted_roles(name) for name in passed or names)
        return len(passed) < 2 and is_called_one and not self._evidence.stated.board

    def _by_its_own_game(self, chosen: list[WinTrial]) -> list[WinTrial]:
        """The check as the program's own game calls it, where that gives a verdict that we lack, or another one."""
        is_sure = chosen and (chosen[0].plan.origin <= Origin.OBSERVED or not faults_of(chosen))
        if is_sure and not win_rule.doubt(chosen):
            return win_rule.overruling(chosen[0]) if len(chosen) == 1 else []
        trials: list[WinTrial] = []
        for examiner in self._examiners:
            if examiner.is_meant or not any(map(is_whole, trials)):
                trials += filter(None, [examiner.as_played()])
        played = choose(trials)
        return played if not faults_of(played) or win_rule.errs_itself(played) else []

    def _finding(self, chosen: list[WinTrial]) -> FoundFunction:
        if len(chosen) == 1:
            trial, self.doubt_of_size = sizes.on_its_own_board(chosen[0])
            chosen, self.call = [trial], self.call if trial is chosen[0] else trial.call
        if chosen[0].call.game.cells <= _CELLS_TO_CONFIRM:
            chosen = [each.examiner.attempt(each.plan, _CONFIRMING_ROUNDS) or each for each in chosen]
        first, name = chosen[0], "+".join(trial.routine.name for trial in chosen)
        game, queries = first.call.game, tuple(map(_query, chosen))
        self.is_right = first.discrimination > MOSTLY_RIGHT
        reading = " ".join([messages.board(first.call), *map(messages.query, queries)])
        if doubt := self.doubt_of_size or win_rule.doubt(chosen) or win_rule.rival(chosen, self._trials.values()):
            return messages.withheld(name, Task.WIN_CHECK, doubt, game, reading)
        games = (game, *(other for other in self._evidence.games if other != game and _adapts(chosen, other)))
        any_square = game.rows == 3 and all(_adapts(chosen, Game(side, side, side)) for side in (4, 5))
        recipe = BoardCheck(queries, games, any_square)
        return messages.finding(first.routine, Task.WIN_CHECK, first.call, recipe, reading, name)


def _making_the_move(chosen: list[WinTrial], examiner: WinExaminer) -> WinTrial | None:
    """The function as one that makes a move and reports a win, if that is to be judged in place of the chosen check."""
    takes_a_move = examiner.routine.parameters and "input" not in examiner.routine.reads
    trial = examiner.making_the_move(may_guess=not chosen) if takes_a_move else None
    return trial if trial and prefers_the_move(trial, chosen) else None


def _query(trial: WinTrial) -> WinQuery:
    stops = trial.examiner.outline.reads(trial.routine) & {"exit", "quit", "_exit", "SystemExit", "input"}
    call = replace(trial.call, may_stop=bool(stops) or trial.answers.source is not Channel.RESULT)
    return WinQuery(call, trial.answers, _is_asked_about_both(trial), draw_line=win_rule.unreached_draw(trial))


def _is_asked_about_both(trial: WinTrial) -> bool:
    """Some functions take the mover's mark only to name the winner, and are never asked about the other."""
    if not any(value is Role.MARK for value in trial.call.arguments) or trial.call.uses(*LAST_MOVE):
        return False
    wins = [probe for probe in trial.results if probe in trial.hits][:32]
    said = trial.examiner.meanings(trial.plan, trial, wins, about=-1)
    sites = trial.examiner.outline.call_sites(trial.routine)
    by_name = not sites or any(isinstance(node, ast.Constant) for site in sites for node in site.values())
    is_neutral = set(said) <= {Meaning.NOTHING, Meaning.WIN, Meaning.DRAW}
    return is_neutral and said.count(Meaning.WIN) <= (MOSTLY_RIGHT * len(said) if by_name else 0)


def _adapts(chosen: list[WinTrial], game: Game) -> bool:
    """Does it play another game too? Only a clear yes counts, as code for one size is not wrong at another."""
    trial = chosen[0]
    form = trial.call.form.resized(game.rows, game.cols) if game.is_mnk and len(chosen) == 1 else None
    plan = form and replace(trial.plan, call=replace(trial.call, form=form, game=game))
    other = plan and trial.examiner.attempt(plan, rounds=1)
    if not other or other.answers.source != trial.answers.source:
        return False
    is_understood = all(trial.answers.meaning(said) for said, _ in other.answers.entries)
    is_as_good = trial.faults and other.discrimination >= trial.discrimination > MORE_THAN_A_PART
    is_told = trial.call.uses(Role.K) and not other.errors and other.recall() >= trial.recall()
    return is_understood and bool(is_as_good or is_told or not other.faults)
