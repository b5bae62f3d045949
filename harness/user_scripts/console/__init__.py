"""Playing a console program as a person would, from its prompts and its output alone. This runs in a worker."""

from harness.user_scripts.console.controls import Controls
from harness.user_scripts.console.game_loop import find_game_loop
from harness.user_scripts.console.games import sample_games
from harness.user_scripts.console.player import ConsoleGame, play
from harness.user_scripts.console.script import Script
from harness.user_scripts.console.search import GameLoop

__all__ = ["ConsoleGame", "Controls", "GameLoop", "Script", "find_game_loop", "play", "sample_games"]
