"""Choosing a program's win check from among its functions, and deciding whether we are sure enough to judge it."""

import ast
import traceback
from dataclasses import replace
from pathlib import Path

from harness.games.notation import format_board
from harness.games.referee import Referee
from harness.terms import Task, Verdict
from harness.user_scripts.conventions import probes, win_answers
from harness.user_scripts.conventions.boards import BoardLayout, CellSet, resized
from harness.user_scripts.conventions.calls import LAST_MOVE, Call, Instance
from harness.user_scripts.conventions.observe import Channel, our_fault
from harness.user_scripts.conventions.options import NUMBERED, UNSTATED, Convention, Role
from harness.user_scripts.conventions.reading import BoardCheck, WinQuery
from harness.user_scripts.conventions.win_answers import Meaning
from harness.user_scripts.execution.step_limit import OutOfSteps
from harness.user_scripts.execution.stubs import Stub
from harness.user_scripts.inference import argument_guesses, call_sites, messages
from harness.user_scripts.inference.board_locations import BoardLocator
from harness.user_scripts.inference.code_analysis import Routine
from harness.user_scripts.inference.declared_values import Evidence
from harness.user_scripts.inference.name_hints import GRAVITY, hinted_roles, looks_ahead, names_a_part, win_likeness
from harness.user_scripts.inference.win_candidates import WinExaminer, WinTrial
from harness.user_scripts.interface import FoundFunction
from strategies import Game, O, X

_DISCRIMINATION_NEEDED = (0.7, 0.55, 0.3)
"""To take a faulty function for a win check, by how much its name says that it is one."""
_CONFIRMING_ROUNDS = 12


class WinSearch:
    def __init__(
        self, evidence: Evidence, routines: list[Routine], named: bool, stated: Convention, games: tuple[Game, ...]
    ) -> None:
        self._evidence, self._outline, self._stated, self._games = evidence, evidence.outline, stated, games
        self._named = named
        plausible = [it for it in routines if self._named or self._name_score(it) or not self._outline.searches(it)]
        self._routines = sorted(plausible, key=lambda it: (-self._name_score(it), len(self._outline.reach(it))))
        self._examiners: dict[Routine, WinExaminer] = {}
        self.call: Call | None = None
        """The reading of the contestant, once one is found."""

    def finding(self) -> FoundFunction | None:
        trials = self._trials(declared=True)
        if not any(map(self._is_whole, trials)) and not self._parts(trials):
            trials += self._trials(declared=False)
        chosen = self._choose(trials) or self._handler(trials)
        if not chosen:
            return self._nothing_found(trials)
        if len(chosen) == 1 and chosen[0].faults:
            apart = self._examiner(chosen[0].routine).by_players()
            chosen = [apart if apart and not self._forgets_a_player(apart) else chosen[0]]
        chosen = [self._confirmed(trial) for trial in chosen]
        first, name = chosen[0], "+".join(trial.routine.name for trial in chosen)
        queries = tuple(map(self._question, chosen))
        reading = "; ".join([messages.board(first.call), *map(messages.query, queries)])
        if doubt := self._doubt(chosen):
            return messages.refusal(name, Task.WIN_CHECK, f"Not judged: {doubt}.", first.call.game, reading)
        self.call = first.call
        extra = tuple(game for game in self._games if game != first.call.game and self._plays(chosen, game))
        any_square = first.call.game.rows == 3 and all(self._plays(chosen, Game(n, n, n)) for n in (4, 5))
        board = (
            "with the setting up of its board"
            if first.call.makes_move
            else "on a board that is already in its own form"
        )
        return FoundFunction(
            function=name,
            task=Task.WIN_CHECK,
            game=first.call.game,
            recipe=BoardCheck(queries, (first.call.game, *extra), any_square),
            reading=reading,
            timed=f"one call of {name}() after each move, {board}",
            description=first.routine.doc.partition("\n")[0],
        )

    def _name_score(self, routine: Routine) -> int:
        return 2 if self._named else win_likeness(routine.words)

    def _examiner(self, routine: Routine) -> WinExaminer:
        if routine not in self._examiners:
            locator = BoardLocator(self._evidence, routine, self._stated, self._games)
            self._examiners[routine] = WinExaminer(locator, self._stated, self._games)
        return self._examiners[routine]

    def _trials(self, declared: bool) -> list[WinTrial]:
        trials: list[WinTrial] = []
        unnamed = all(self._name_score(it) < 2 for it in self._routines)
        for routine in self._routines:
            right = [trial.routine for trial in trials if not trial.faults]
            if any(self._name_score(it) > self._name_score(routine) for it in right) and not (
                self._name_score(routine) and any(self._outline.calls(routine, it) for it in right)
            ):
                continue
            takes_board = any(Role.BOARD in hinted_roles(it.name) for it in routine.parameters)
            if declared or self._name_score(routine) or len(self._routines) <= 4 or (takes_board and unnamed):
                trials += filter(None, [self._examiner(routine).best(declared)])
        return [trial for trial in trials if not self._forgets_a_player(trial)]

    def _forgets_a_player(self, trial: WinTrial) -> bool:
        flags = isinstance(trial.call.layout, CellSet) and "flags" in trial.call.layout.style
        return (
            flags and not self._stated.board and call_sites.gets_whole_board(self._outline, trial.routine, trial.call)
        )

    def _is_whole(self, trial: WinTrial) -> bool:
        """Is it meant as a whole win check, be it right or wrong?"""
        if not trial.faults:
            return True
        words, needed = trial.routine.words, _DISCRIMINATION_NEEDED[self._name_score(trial.routine)]
        if names_a_part(words) and (trial.recall() < 0.8 or win_likeness(words) < 2) and trial.recall() < 1:
            return False
        if (looks_ahead(words) or self._outline.is_recursive(trial.routine)) and self._name_score(trial.routine) < 2:
            return trial.discrimination > 0.8 and not self._outline.searches(trial.routine)
        if self._name_score(trial.routine) == 2 and trial.declared and trial.recall() > 0.75 and not trial.guessed:
            needed = 0.1  # it finds the wins, and sees many that are not there
        needed = max(needed, 0.6) if trial.call.uses(*LAST_MOVE) else needed
        return trial.discrimination >= needed and min(trial.recall(X), trial.recall(O)) >= 0.25

    def _choose(self, trials: list[WinTrial]) -> list[WinTrial]:
        whole = [trial for trial in trials if self._is_whole(trial)]
        cores = [it for it in whole if not any(self._merely_wraps(it, inner) for inner in whole)]
        if not cores:
            return self._parts(trials) or self._lone(trials)
        best = max(cores, key=self._sort_key)
        if best.faults:
            parts = self._parts(trials)
            return parts if best in parts else [best]
        return [next((it for it in whole if self._misreports_draws(it, best)), best)]

    def _lone(self, trials: list[WinTrial]) -> list[WinTrial]:
        """The only function that sees wins, named for it, however few it sees: it may return inside its loop."""
        rivals = [it for it in trials if self._name_score(it.routine) or it.discrimination > it.recall() / 4]
        for trial in trials:
            alone = all(it.hits <= trial.hits for it in rivals if it.routine is not trial.routine)
            meant = self._name_score(trial.routine) == 2 and not names_a_part(trial.routine.words)
            sure = trial.declared and _is_plain(trial.call) and _misses_whole_lines(trial)
            if alone and meant and sure and min(trial.recall(X), trial.recall(O)) > 0:
                return [trial]
        return []

    def _handler(self, trials: list[WinTrial]) -> list[WinTrial]:
        """A function that makes a move and checks it too. It may do more, so only a plain fault is held against it."""
        if any(it.discrimination > 0.3 and self._name_score(it.routine) == 2 for it in trials):
            return []
        for routine in [it for it in self._routines if it.parameters and "input" not in self._outline.reads(it)]:
            trial = self._examiner(routine).making_the_move()
            if trial and (not trial.faults or (_misses_whole_lines(trial) and min(map(trial.recall, (X, O))) > 0.7)):
                return [trial]
        return []

    def _sort_key(self, trial: WinTrial) -> tuple[object, ...]:
        """The function named for winning comes first, unless it is one that another completes."""
        used = bool(self._outline.call_sites(trial.routine))
        credible = not trial.faults or trial.discrimination > 0.55
        return credible, self._name_score(trial.routine), trial.declared, used, trial.score

    def _merely_wraps(self, outer: WinTrial, inner: WinTrial) -> bool:
        if self._outline.calls(inner.routine, outer.routine) and not self._outline.calls(outer.routine, inner.routine):
            return inner.recall() > outer.recall() + 0.1  # it is a part of the other
        wraps = self._outline.calls(outer.routine, inner.routine) and not self._outline.calls(
            inner.routine, outer.routine
        )
        return (
            wraps
            and outer.recall() <= inner.recall() + 0.1
            and self._name_score(outer.routine) <= self._name_score(inner.routine)
        )

    def _misreports_draws(self, outer: WinTrial, core: WinTrial) -> bool:
        """Is it built on a right win check, but calls a win on the last free cell a draw?"""
        wraps = self._outline.calls(outer.routine, core.routine) and self._name_score(outer.routine) > 0
        same_call = outer.call.marks == core.call.marks and not outer.guessed
        return wraps and same_call and outer.calls_last_win_a_draw

    def _parts(self, trials: list[WinTrial]) -> list[WinTrial]:
        """Functions that each find wins that the others do not, and between them nearly all."""
        parts: list[WinTrial] = []
        used = [it for it in trials if call_sites.is_used(self._outline, it.routine)]
        # A check that forgets to call one of its helpers is not mended by that helper.
        forgetful = any(self._outline.calls(outer.routine, inner.routine) for outer in trials for inner in used)
        meant = [it for it in trials if it in used or any(self._outline.calls(it.routine, x.routine) for x in used)]
        for trial in sorted(meant if forgetful else trials, key=lambda it: -it.discrimination):
            found = set().union(*(part.hits for part in parts))
            same = not parts or (trial.call.game, trial.call.layout) == (parts[0].call.game, parts[0].call.layout)
            if same and trial.discrimination > 0.8 * trial.recall() and len(trial.hits - found) > 0.6 * len(trial.hits):
                parts.append(trial)
        wins = [probe for probe, _ in parts[0].results if probe.outcome] if parts else []
        covered = set().union(*(part.hits for part in parts))
        return parts if len(parts) > 1 and len(covered) >= 0.8 * len(wins) else []

    def _confirmed(self, trial: WinTrial) -> WinTrial:
        """The same reading on more positions, so that its rarer answers are known too."""
        wider = self._examiner(trial.routine).retry(trial, trial.call, _CONFIRMING_ROUNDS)
        return replace(wider, declared=trial.declared, guessed=trial.guessed) if wider else trial

    def _question(self, trial: WinTrial) -> WinQuery:
        may_stop = bool(self._outline.reads(trial.routine) & {"exit", "quit", "_exit", "SystemExit", "input"})
        may_stop |= trial.answers.source is not Channel.RESULT
        return WinQuery(replace(trial.call, may_stop=may_stop), trial.answers, self._about_both(trial))

    def _about_both(self, trial: WinTrial) -> bool:
        """Some functions take the mover's mark only to name the winner, and are never asked about the other."""
        if not any(it is Role.MARK for it in trial.call.arguments) or trial.call.uses(*LAST_MOVE):
            return False
        wins, source, meanings = (list(trial.hits)[:60], trial.answers.source, dict(trial.answers.entries))
        seen = list(self._examiner(trial.routine).watch(trial.location, trial.call, wins, about=-1))
        said = [meanings.get(win_answers.answer_kind(source, outcome.seen[source])) for outcome in seen]
        if any(outcome.error for outcome in seen) or set(said) - {Meaning.NOTHING, Meaning.WIN, Meaning.DRAW}:
            return False
        sites = self._outline.call_sites(trial.routine)
        by_name = not sites or any(isinstance(node, ast.Constant) for site in sites for node in site.values())
        return Meaning.WIN not in said or (by_name and said.count(Meaning.WIN) < 0.7 * len(said))

    def _doubt(self, chosen: list[WinTrial]) -> str | None:
        trial, game = chosen[0], chosen[0].call.game
        names = " ".join([*self._outline.program.names, *(it.name for it in self._outline.routines)])
        if game.k == 4 and not self._games and ({game.rows, game.cols} == {6, 7} or GRAVITY.search(names)):
            return f"this looks like Connect Four, where pieces fall. If they do not, pass --games {game}"
        for error in (error for part in chosen for error in part.errors):
            if reason := our_fault(self._outline.program, error):
                return reason
        if trial.faults and self._outline.reads(trial.routine) & {"xrange", "raw_input"} and trial.errors:
            return "this is Python 2, and it fails under Python 3"
        undeclared = (
            not trial.declared and self._stated.blank is UNSTATED and isinstance(trial.call.layout, BoardLayout)
        )
        if undeclared and getattr(trial.call.layout, "blank", None) == NUMBERED:
            return "it is right only if every free cell holds something different, and the file shows no board"
        if not self._named and (completion := self._completion(chosen)):
            return f"it misses some wins, but may be only a part of the check, since {completion}"
        if len(chosen) == 1 and trial.faults and (misreading := self._misreading(trial)):
            return misreading
        if len(chosen) > 1 or not trial.faults or trial.calls_last_win_a_draw or _misses_whole_lines(trial):
            return None
        locator = self._examiner(trial.routine).locator
        stale = argument_guesses.unsettled(
            locator, argument_guesses.state_options(locator, trial.location, trial.call, False), trial.call
        )
        if stale or trial.guessed:
            name = (*stale, *trial.guessed)[0]
            return f"its answer may depend on `{name}`, and we cannot tell what that should hold"
        if not trial.declared and not self._stated.board and trial.discrimination < 0.7:
            return "it fails under every reading that we tried, and the file shows no board that would settle it"
        if undeclared and trial.call.layout.blank not in locator.named_blanks:  # type: ignore[union-attr]
            return "the file does not show what a free cell holds"
        return None

    def _misreading(self, trial: WinTrial) -> str | None:
        examiner = self._examiner(trial.routine)
        own = [type(it).__name__ for it in trial.errors if type(it).__name__ in self._outline.classes]
        if len(own) == len(trial.faults):
            return f"it raises {own[0]}, which may be its way to answer"
        if hidden := examiner.hidden_input(trial):
            return f"its answer depends on `{hidden}`, and we cannot tell what that should hold"
        return "it does not number the cells row by row" if examiner.numbers_cells_otherwise(trial) else None

    def _completion(self, chosen: list[WinTrial]) -> str | None:
        found = set().union(*(part.hits for part in chosen))
        faults = [probe for part in chosen for probe in part.faults if probe not in found]
        if not faults or not all(probe.outcome for probe in faults):
            return None
        return next(
            filter(None, (call_sites.completed_by_caller(self._outline, it.routine, it.call) for it in chosen)), None
        )

    def _plays(self, chosen: list[WinTrial], game: Game) -> bool:
        """Does it adapt to another game? Only a clear yes counts, as code for one size is not wrong at another."""
        trial, layout = chosen[0], chosen[0].call.layout
        grown = resized(layout, game.rows, game.cols) if isinstance(layout, BoardLayout) and game.is_mnk else None
        other = grown and self._examiner(trial.routine).retry(trial, replace(trial.call, layout=grown, game=game), 1)
        if not other or len(chosen) > 1 or other.answers.source != trial.answers.source:
            return False
        known = dict(trial.answers.entries)
        same_answers = all(known.get(said, trial.answers.guess(said)) is not None for said, _ in other.answers.entries)
        return same_answers and (
            not other.faults or (bool(trial.faults) and other.discrimination >= trial.discrimination > 0.6)
        )

    def _plainly_broken(self, routine: Routine) -> FoundFunction | None:
        """It hangs on the program's own board, or uses a name that exists nowhere. No reading would mend that."""
        examiner = self._examiners[routine]
        found = FoundFunction(function=routine.name, task=Task.WIN_CHECK, game=probes.CLASSIC)
        if type(examiner.obstacle) is NameError and self._outline.program.trees:
            line = traceback.extract_tb(examiner.obstacle.__traceback__)[-1]
            message = f"NameError at {Path(line.filename).name}:{line.lineno}: {examiner.obstacle}."
            return replace(found, refusal=Verdict.CRASHED, message=message)
        if examiner.hung_on and not self._outline.reads(routine) & {"input", "time", "event"}:
            call, case = examiner.hung_on
            if _is_plain(call) and any(it.layout == call.layout for it in self._evidence.boards):
                board = format_board(call.game, Referee(call.game, case.moves).board)
                message = f"It does not return on {board}: it was stopped after two million lines."
                return replace(
                    found, game=call.game, refusal=Verdict.TIMEOUT, message=message, reading=messages.board(call)
                )
        return None

    def _nothing_found(self, trials: list[WinTrial]) -> FoundFunction | None:
        """Say why a function that is named as a win check could not be read as one."""
        named = [it for it in self._routines if self._name_score(it) == 2 and it in self._examiners]
        for routine in sorted(named, key=lambda it: -len(it.instructions)):
            obstacle = self._examiners[routine].obstacle
            if broken := self._plainly_broken(routine):
                return broken
            if any(trial.routine is routine for trial in trials):
                reason = (
                    "it is right too seldom under our best reading, so it may be a helper, or we may have misread it"
                )
            elif isinstance(obstacle, OutOfSteps):
                reason = "it did not return"
            elif obstacle:
                failure = f"we could not find how to call it: {type(obstacle).__name__}: {obstacle}"
                reason = our_fault(self._outline.program, obstacle) or failure
            elif absent := [it for _, it in self._examiners[routine].locator.variables(()) if isinstance(it, Stub)]:
                reason = f"it may need {absent[0].origin}"
            else:
                reason = "no way of giving it a board made it tell a win from a game that goes on"
            return messages.refusal(routine.name, Task.WIN_CHECK, f"Not judged: {reason}.")
        return None


def _is_plain(call: Call) -> bool:
    return all(it is Role.BOARD or it is Role.MARK or isinstance(it, Instance) for it in call.arguments)


def _misses_whole_lines(trial: WinTrial) -> bool:
    """Are its only faults lines that it never finds, among others that it always does? No misreading does that."""
    found = {(probe.line, probe.outcome) for probe in trial.hits if len(probe.line) == trial.call.game.k}
    missed = [(probe.line, probe.outcome) for probe in trial.faults]
    return (
        trial.call.game == probes.CLASSIC
        and all(side for _, side in missed)
        and sum(it in found for it in missed) <= len(missed) / 2
    )
