"""Whose files are whose, in a class's download."""

import io
import os
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import UsageError
from harness.loading import archives, sources

RUNNER = "import pygame\nimport tictactoe as ttt\n"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture(params=["folder", "zip", "zip of a folder"])
def download(request, tmp_path):
    """`download(files)` reads them as a folder, as a zip, and as a zip that holds the folder."""

    def read(files, name="class"):
        if request.param == "folder":
            for file, content in files.items():
                (path := tmp_path / name / file).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
            return sources.collect([str(tmp_path / name)])
        prefix = "" if request.param == "zip" else f"{name}/"
        (tmp_path / f"{name}.zip").write_bytes(zipped({prefix + file: content for file, content in files.items()}))
        return sources.collect([str(tmp_path / f"{name}.zip")])

    return read


def code_by_student(given):
    paths = {code.shown: Path(code.path) for code in given.codes}
    assert len(paths) == len(given.codes)
    return {each.name: sorted(paths[source].name for source in each.sources) for each in given.students}


def test_moodle(download):
    files = {
        "Zoë Müller_101_assignsubmission_file_/ttt.py": "a",
        "Zoë Müller_101_assignsubmission_onlinetext_/onlinetext.html": "",
        "Li Wei_102_assignsubmission_file/work.ZIP": zipped({"w/game.py": "b", "__MACOSX/w/._game.py": ""}),
        "Li Wei_103_assignsubmission_file_main.py": "c",
        "Sam Poe_104_assignsubmission_file_/essay.pdf": "",
    }
    given = download(files)
    assert code_by_student(given) == {
        "Zoë Müller": ["ttt.py"],
        "Li Wei (102)": ["game.py"],
        "Li Wei (103)": ["main.py"],
        "Sam Poe": [],
    }
    assert [each.other_files for each in given.students if each.name == "Sam Poe"] == [("essay.pdf",)]


def test_canvas_files_get_their_own_names_back_and_lie_together(download):
    files = {
        "leeann_11_901_main-1.py": "import board",
        "leeann_11_902_board.py": "",
        "o'neilbo_LATE_12_903_my_game.zip": zipped({"inner.zip": zipped({"ttt.py": ""})}),
        "poesam_13_text.html": "",
    }
    given = download(files)
    assert code_by_student(given) == {"leeann": ["board.py", "main.py"], "o'neilbo": ["ttt.py"], "poesam": []}
    assert len({Path(code.path).parent for code in given.codes if "leeann" in code.shown}) == 1
    assert [each.name for each in given.students if each.late] == ["o'neilbo"]


def test_blackboard_gives_each_students_last_attempt(download):
    files = {
        "HW_3_alee_attempt_2024-03-01-12-30-45.txt": "Name: Ann Lee (alee)",
        "HW_3_alee_attempt_2024-03-01-12-30-45_old.py": "",
        "HW_3_alee_attempt_2024-03-02-08-00-00_main.py": "import my_board",
        "HW_3_alee_attempt_2024-03-02-08-00-00_my_board.py": "",
        "HW_3_alee_attempt_2024-03-03-08-00-00.txt": "A comment, and no file",
        "HW_3_20_4711_attempt_2024-03-01-09-00-00_work.zip": zipped({"ttt.py": ""}),
        "HW_3_spoe_attempt_2024-03-01-10-00-00.txt": "",
    }
    assert code_by_student(download(files)) == {"alee": ["main.py", "my_board.py"], "20_4711": ["ttt.py"], "spoe": []}


@pytest.mark.parametrize(
    ("files", "handout"),
    [
        (["ann/a.py", "bo/b.py"], "week 3.pdf"),
        (["ann_1_2_a.py", "bo_3_4_b.py"], "week 3.pdf"),
        (["ann.py", "bo.pdf"], "Assignment 3.pdf"),
    ],
)
def test_a_teachers_document_is_named_and_is_no_student(download, files, handout, capsys):
    assert code_by_student(download(dict.fromkeys([*files, handout], ""))).keys() == {"ann", "bo"}
    assert handout in capsys.readouterr().err


def test_github_classroom(download):
    files = {"ttt-ann-lee/src/a.py": "", "ttt-ann-lee/.git/hooks/x.py": "", "ttt-bo/README.md": "", "grades.csv": ""}
    assert code_by_student(download(files, "ttt-submissions")) == {"ann-lee": ["a.py"], "bo": []}


def test_code_that_is_not_python_is_named_for_a_person_to_read(download):
    given = download({"ann/a.py": "", "bo/Main.java": "", "cy/t.py.txt": "", "di/essay.pdf": ""})
    assert [each.name for each in given.students if each.problems] == ["bo", "cy"]


def test_loose_files_are_a_student_each(download):
    files = {"ann.py": "", "ann.pdf": "", "bo.ipynb": "", "cy.docx": "", "README.txt": "", "runner.py": RUNNER}
    assert code_by_student(download(files)) == {"ann": ["ann.py"], "bo": ["bo.ipynb"], "cy": []}


@pytest.mark.parametrize("runner", ["runner.py", "gui.py"])
def test_a_supplied_file_is_set_aside_and_a_shared_solution_is_not(download, runner):
    files = {f"{name}/tictactoe.py": "same" for name in ("ann", "bo")}
    files |= {f"ann/{runner}": RUNNER, f"bo/{runner}": RUNNER.replace("\n", "\r\n"), f"cy/{runner}": RUNNER}
    given = download(files)
    assert code_by_student(given) == {"ann": ["tictactoe.py"], "bo": ["tictactoe.py"], "cy": []}
    assert {each.supplied for each in given.students} == {(runner,)}


def test_a_students_bad_zip_costs_only_that_student(download, monkeypatch):
    monkeypatch.setattr(archives, "MOST_MEGABYTES", 1)
    files = {"ann.zip": b"PK broken", "bo.zip": zipped({"big.py": bytes(2**21)}), "cy.zip": zipped({"t.py": ""})}
    given = download(files)
    assert code_by_student(given) == {"ann": [], "bo": [], "cy": ["t.py"]}
    assert "damaged" in given.students[0].problems[0]
    assert "the limit" in given.students[1].problems[0]


@pytest.mark.parametrize(
    ("content", "cause"), [(zipped({"a.py": bytes(2**21)}), "limit"), (b"text", "damaged")], ids=["large", "damaged"]
)
def test_a_download_that_cannot_be_unpacked_is_refused(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(archives, "MOST_MEGABYTES", 1)
    (tmp_path / "class.zip").write_bytes(content)
    with pytest.raises(UsageError, match=f"cannot unpack .*class.zip: .*{cause}"):
        sources.collect([str(tmp_path / "class.zip")])


@given(st.lists(st.sampled_from(["..", "/", "\\", "a", "C:", ".", " "]), max_size=8).map("".join))
def test_nothing_is_unpacked_outside_its_folder(tmp_path_factory, start):
    outer = tmp_path_factory.mktemp("outer")
    inside = outer.joinpath(*"abcdef")
    (outer / "z.zip").write_bytes(zipped({f"{start}/file.py": "x"}))
    archives.unpack(outer / "z.zip", inside, archives.Allowance(), lambda name: False)
    assert [path.is_relative_to(inside) for path in outer.rglob("file.py")] == [True]


@pytest.mark.parametrize("zipped_again", [False, True])
def test_a_class_inside_a_folder_or_a_zip_is_not_one_student(download, zipped_again):
    students = {"ann/t.py": "", "bo/t.py": ""}
    files = {"all.zip": zipped(students)} if zipped_again else {f"all/{name}": "" for name in students}
    assert code_by_student(download(files | {"grades.csv": ""})) == {"ann": ["t.py"], "bo": ["t.py"]}


def test_a_lone_students_zip_is_theirs(download):
    assert code_by_student(download({"ann.zip": zipped({"a.py": "", "b.py": ""})})) == {"ann": ["a.py", "b.py"]}


def test_a_canvas_name_may_hold_underscores(download):
    files = {"de_la_cruzann_11_901_a.py": "", "de_la_cruzann_11_902_b.py": "", "van_bo_LATE_12_903_c.py": ""}
    assert code_by_student(download(files)) == {"de_la_cruzann": ["a.py", "b.py"], "van_bo": ["c.py"]}


def test_an_archive_that_is_not_opened_is_not_taken_for_no_code(download):
    given = download({"ann.tar.gz": "", "bo/work.RAR": "", "cy.py": ""})
    assert {each.name: len(each.problems) for each in given.students} == {"ann": 1, "bo": 1, "cy": 0}


def test_the_common_runner_is_set_aside_whatever_it_imports(download):
    files = {"ann/a.py": "a", "ann/runner.py": RUNNER, "bo/b.py": "b", "bo/runner.py": RUNNER}
    assert code_by_student(download(files)) == {"ann": ["a.py"], "bo": ["b.py"]}


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")
def test_a_students_folder_may_be_a_link_and_a_circle_is_not_followed(tmp_path):
    for folder in "class/ann", "elsewhere":
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "t.py").touch()
    (tmp_path / "class/bo").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/circle").symlink_to(tmp_path / "elsewhere")
    assert code_by_student(sources.collect([str(tmp_path / "class")])) == {"ann": ["t.py"], "bo": ["t.py"]}
