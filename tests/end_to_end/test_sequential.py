import pytest

import harness
from strategies import Selector

pytestmark = pytest.mark.usefixtures("few_refits")


def test_a_sequential_test_shows_its_progress_and_goes_on_where_it_stopped(project):
    (project.folder / "new.py").write_text("from strategies.selectors.rules import Rules\nclass New(Rules): pass")
    words = "tournament", "7x7k4", "new.py", "--against", "random", "--sprt", "--out", "out", "--openings", "3"
    assert "After 6 games, the log-likelihood ratio is +" in project.call(*words).stderr
    assert project.results()["sprt"]["result"] == "undecided"
    done = project.call("tournament", "--resume", "--out", "out", "--openings", "99")
    assert "kept 3 " in done.stderr
    assert "new is stronger than random" in done.stdout
    assert project.results()["sprt"]["result"] == "stronger"


def test_in_python_the_answer_comes_with_the_table():
    class Corner(Selector):
        def choose(self, player):
            return self.moves()[0]

    assert harness.tournament("5x5k4", "rules", against=Corner, sprt=(0, 200)).attrs["sprt"]["result"] == "stronger"
