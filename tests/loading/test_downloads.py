"""Whose files are whose, in a class's download."""

import errno
import io
import os
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import UsageError
from harness.loading import archives, sources
from harness.report.content.generated_tests import generated_test
from harness.run.folder import RunFolder
from tests.report.records import row

RUNNER = "import pygame\nimport tictactoe as ttt\n"
PROGRAM = "def winner(board):\n    return None\n\nprint(winner(input()))\n"
UUID = "0f8fad5b-d9cb-469f-a165-70867728950e"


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


def test_a_supplied_file_is_set_aside_and_a_shared_solution_is_not(download):
    runner = "runner.py"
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


@pytest.mark.parametrize(
    "names",
    [
        ["lab_3_20451_a", "lab_3_20452_b", "lab_3_20453_c"],
        ["lab_3_20451_ttt", "lab_3_20452_ttt", "ann"],
        ["sec_1_20451_a", "sec_1_20452_b", "sec_2_20453_c"],
        ["lab_3_20451_a", "lab_3_20452_b", "Lab_3_20453_c"],
        ["lab_3_20451_a", "lab_3_20452_b", "lab_3_20453_c", "lab_3_20454_d", "hw_4_20455_e"],
        ["ann_2024_3_ttt", "bo_2024_3_ttt"],
        ["cs_1301_20451_a", "cs_1301_20452_b"],
        [f"{section}_2045{number}_ttt" for section in ("mon_1", "tue_2") for number in range(4)],
    ],
)
def test_numbered_files_are_not_taken_for_canvas(download, names):
    assert code_by_student(download({f"{name}.py": PROGRAM for name in names})).keys() == set(names)


@pytest.mark.parametrize(
    ("start", "ending", "student"),
    [
        ("anon_qWx3T", "", "anon_qWx3T"),
        ("LATE_anon_12345", "-2", "anon_12345"),
        ("leeann_123", f"-{UUID}", "leeann"),
        ("team_1_123", "-1-1", "team_1"),
        ("team_1_LATE_123", "", "team_1"),
        ("group7_123", "", "group7"),
    ],
)
@pytest.mark.parametrize("classmates", [{}, {"poesam_124_903_ttt.py": PROGRAM}])
def test_each_kind_of_canvas_name_keeps_a_students_files_together(download, start, ending, student, classmates):
    given = download({f"{start}_901_ttt{ending}.py": "import logic", f"{start}_902_logic{ending}.py": ""} | classmates)
    assert code_by_student(given)[student] == ["logic.py", "ttt.py"]
    assert len(given.students) == 1 + len(classmates)
    assert [each.late for each in given.students if each.name == student] == ["LATE" in start]


def test_a_canvas_download_may_hold_one_student(download):
    files = dict.fromkeys(["leeann_48213_901_ttt.py", "leeann_48213_902_trial.py"], PROGRAM)
    assert code_by_student(download(files)) == {"leeann": ["trial.py", "ttt.py"]}


def test_a_test_from_the_students_page_is_not_their_work(download):
    saved = generated_test(row("t.py:won", source="t.py", test="program = Definitions('t.py')")).code
    assert code_by_student(download({"a/t.py": PROGRAM, "a/test_it.py": saved, "b/t.py": ""}))["a"] == ["t.py"]


def test_moodles_default_group_has_no_number(download):
    files = {"Default group_assignsubmission_file/a.py": "", "Team B_7_assignsubmission_file/b.py": ""}
    assert code_by_student(download(files)) == {"Default group": ["a.py"], "Team B": ["b.py"]}


def test_a_later_attempt_without_code_does_not_replace_the_code(download):
    first, second = (f"HW_{{}}_attempt_2024-03-0{day}-12-30-45_{{}}" for day in (1, 2))
    files = [first.format("al", "ttt.py"), second.format("al", "report.pdf")]
    files += [first.format("bo", "ttt.py"), first.format("bo", "logic.py"), second.format("bo", "logic.py")]
    given = download(dict.fromkeys(files, "%PDF"))
    al, bo = given.students
    assert (code_by_student(given)["al"], al.problems) == (["ttt.py"], ())
    assert "earlier attempt" in al.remarks[0]
    assert "only some of the files" in bo.problems[0]


def test_python_is_found_under_any_ending_and_what_may_hide_code_is_left_to_a_person(download):
    files = dict.fromkeys(["a.pyw", "b.txt", "c/ttt", "d.py.txt", "e/__init__.py"], PROGRAM)
    files |= {"f.txt": "def winner(:", "g.docx": b"PK\3\4", "h.md": "See https://example.org", "i.md": "My notes"}
    students = download(files).students
    assert sorted(each.name for each in students if each.sources) == [*"abcd"]
    assert sorted(each.name for each in students if each.problems) == [*"efgh"]
    assert len(students) == 9


def test_a_project_that_is_its_own_virtual_environment_is_read(download):
    files = [
        "ann/pyvenv.cfg",
        "ann/Lib/x.py",
        "ann/t.py",
        "bo/t.py",
        "bo/v/pyvenv.cfg",
        "bo/v/bin/x.py",
        "v/pyvenv.cfg",
    ]
    assert code_by_student(download(dict.fromkeys(files, ""))) == {"ann": ["t.py"], "bo": ["t.py"]}


def test_only_a_small_file_that_the_program_does_not_use_is_stray(download):
    files = {"t.py": "import logic\n" + PROGRAM, "logic.py": "(", "main.py": "import t\n(", "old.py": PROGRAM + "("}
    files |= {"notes.py": "to do: a menu\n" * 99, "try.py": "print(1"}
    ann, _ = download({f"ann/{name}": text for name, text in files.items()} | {"bo/t.py": ""}).students
    assert [Path(each).name for each in ann.stray] == ["notes.py", "try.py"]


def test_a_game_loop_is_judged_whatever_it_is_called_and_however_common_it_is(download):
    files = {f"{name}/logic.py": name for name in "abc"}
    files |= {f"{name}/runner.py": f"import logic\ninput({name == 'c'})" for name in "abc"}
    given = download(files)
    assert list(code_by_student(given).values()) == [["logic.py", "runner.py"]] * 3
    assert [len(each.shared) for each in given.students] == [1, 1, 0]


def test_each_file_may_reach_only_what_its_student_handed_in(download):
    files = {"a.py": "import logic", "b/logic.py": "", "b/src/main.py": "", "c.zip": zipped({"w/t.py": ""})}
    own = {Path(code.path).name: code.own for code in download(files).codes}
    assert own == {"a.py": ("a.py",), "logic.py": (".",), "main.py": ("..",), "t.py": ("..",)}


def test_a_loose_file_that_imports_another_still_runs_and_is_left_to_a_person(download):
    given = download({"main.py": "import logic", "logic.py": "import board", "board.py": "", "zoe.py": ""})
    assert [code.own for code in given.codes if code.path.endswith("main.py")] == [("board.py", "logic.py", "main.py")]
    assert [each.name for each in given.students if each.problems] == ["logic", "main"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp437", ["Équipe bleue", "Gruppe Bär", "Grupo Ñandú"]),
        ("cp850", ["João Conceição", "Søren Østergård", "Álvaro Núñez"]),
        ("cp866", ["Первая группа", "Вторая группа"]),
        ("gbk", ["第一小组", "第二小组", "第三小组"]),
        ("cp932", ["ソフト班", "山田太郎", "さくらチーム"]),
        ("utf-8", ["Zoë", "Иван"]),
    ],
)
def test_names_in_a_zip_that_does_not_state_their_encoding(download, encoding, names):
    class Unflagged(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits

    packed = zipped({Unflagged(f"{name}/ttt.py"): "" for name in names})
    assert code_by_student(download({"all.zip": packed})).keys() == set(names)


def test_one_bad_entry_costs_only_its_student(tmp_path):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in "a/t.py", f"b/{'棋' * 90}.py", f"c/{('d' * 200 + '/') * 30}t.py", "e/t.py", "e/t.py/u.py":
            archive.writestr(name, "")
        archive.writestr("f.py", "as it was packed")
    (tmp_path / "z.zip").write_bytes(buffer.getvalue().replace(b"as it was", b"not as is"))
    students = sources.collect([str(tmp_path / "z.zip")]).students
    assert {each.name: bool(each.problems) for each in students} == {name: name in "cef" for name in "abcef"}
    assert [each.name for each in students if each.sources] == ["a", "b"]


def test_a_full_temporary_folder_is_no_students_fault(tmp_path, monkeypatch):
    def no_room(*files):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(archives, "copyfileobj", no_room)
    (tmp_path / "ann.zip").write_bytes(zipped({"t.py": ""}))
    (tmp_path / "bo.py").touch()
    with pytest.raises(UsageError, match=r"^the temporary folder.* is full"):
        sources.collect([str(tmp_path)])


@pytest.mark.parametrize("earlier", ["marks", "out/week 1", "."])
def test_our_output_is_no_student(tmp_path, earlier):
    (tmp_path / "ann.py").touch()
    (tmp_path / "new").mkdir()
    (tmp_path / "silent").mkdir()
    for _ in range(2):
        with RunFolder(tmp_path / earlier) as folder:
            folder.write(dict.fromkeys(["index.html", "junit.xml", "feedback/ann.html"], b"text"))
    given = sources.collect([str(tmp_path)], out=tmp_path / "new")
    assert code_by_student(given) == {"ann": ["ann.py"], "silent": []}


def test_a_student_who_checked_their_own_work_in_their_folder_keeps_their_row(download):
    files = {f"{name}/{file}": "" for name in ("ann", "marks") for file in ("t.py", "index.html", "results.csv")}
    files |= {"ann/results.json": '{"source": "t.py"}', "marks/results.json": '{"source": "ann/t.py"}', "bo/t.py": ""}
    assert code_by_student(download(files)) == {"ann": ["t.py"], "bo": ["t.py"]}
