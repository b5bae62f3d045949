import json

PONDERING = """
import time
from strategies.selectors.alpha_beta import AlphaBeta

class Pondering(AlphaBeta):
    def choose(self, player):
        time.sleep({4: 60, 3: 0.4}.get(self.board.count(0), 0))
        return super().choose(player)
"""


def test_a_search_that_would_outlast_the_timeout_on_the_empty_board_is_sampled_and_not_accused(cli, tmp_path):
    (tmp_path / "mine.py").write_text(PONDERING)
    done = cli("check", "mine.py", "--games", "2x2", "--timeout", "2", "--budget", "5", "--json")
    (row,) = json.loads(done.stdout)["results"]
    assert (row["verdict"], row["coverage"]) == ("correct", "sampled")
    assert "up to 3 open cells" in row["message"]


STOPS_EARLY = """
from strategies import Selector

class StopsEarly(Selector):
    def choose(self, player):
        assert len(self.moves()) < 5
        return self.moves()[0]
"""


def test_a_check_that_is_cut_short_says_how_far_it_got(cli, tmp_path):
    (tmp_path / "mine.py").write_text(STOPS_EARLY)
    (row,) = json.loads(cli("check", "mine.py", "--json").stdout)["results"]
    assert (row["verdict"], row["coverage"]) == ("wrong", "sampled")
    assert "up to 4 open cells" in row["message"]
