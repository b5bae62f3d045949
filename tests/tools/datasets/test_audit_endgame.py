import json

import pytest

from harness.cli import main
from harness.errors import UsageError
from harness.tools.datasets.problems import ProblemKind
from tests.tools.datasets.plain import found

NAMES = ["TL", "TM", "TR", "ML", "MM", "MR", "BL", "BM", "BR", "class"]
ARFF = ["% Tic-tac-toe", "@relation t", *(f"@attribute '{name}' {{b,o,x}}" for name in NAMES), "@data"]


def relabel(won, not_won):
    return lambda lines: [line.replace("positive", won).replace("negative", not_won) for line in lines]


def separate(separator):
    return lambda lines: [line.replace(",", separator) for line in lines]


def reorder(columns):
    return lambda lines: [",".join(line.split(",")[i] for i in columns) for line in [",".join(NAMES), *lines]]


COPIES = {
    "header": lambda lines: [",".join(NAMES), *lines],
    "title": lambda lines: ["Tic-tac-toe endgames", "", "1,2,3,4,5,6,7,8,9,result", *lines, ",,,,,,,,,"],
    "arff": lambda lines: [*ARFF, *lines, "%"],
    "spaces after commas": separate(", "),
    "semicolons": separate(";"),
    "spaces": separate("  "),
    "crlf": lambda lines: [line + "\r" for line in lines],
    "capitals": lambda lines: [line.upper() for line in lines],
    "quotes": lambda lines: ['"' + line.replace(",", '","') + '"' for line in lines],
    "bytes": lambda lines: ["b'" + line.replace(",", "',b'") + "'" for line in lines],
    "row numbers": lambda lines: [",".join(["", *NAMES]), *(f"{i},{line}" for i, line in enumerate(lines))],
    "empty blanks": lambda lines: [line.replace("b,", ",") for line in lines],
    "empty blanks and tabs": lambda lines: [line.replace("b,", ",").replace(",", "\t") for line in lines],
    "label first": reorder([9, *range(9)]),
    "columns sorted by name": reorder([6, 7, 8, 9, 3, 5, 4, 0, 1, 2]),
    "true": relabel("True", "False"),
    "numbers": relabel("1", "0"),
    "factor levels": relabel("2", "1"),
    "signs": relabel("+", "-"),
    "spanish": relabel("positivo", "negativo"),
    "french": relabel("positif", "négatif"),
    "finnish": relabel("kyllä", "ei"),
}


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_copies_as_people_save_them_read_alike(audited, endgame_lines, copy):
    assert found(audited(copy(endgame_lines))) == {}
    endgame_lines[0] = endgame_lines[0].replace("positive", "negative")
    log = audited(copy(endgame_lines))
    assert (log.rows, found(log)) == (958, {"mislabelled": 1})


@pytest.mark.parametrize(
    ("row", "kind", "cause"),
    [
        ("x,x,x,o,o,o,b,b,b,positive", ProblemKind.IMPOSSIBLE, "both players have a line"),
        ("x,x,x,x,x,x,x,x,x,positive", ProblemKind.IMPOSSIBLE, "9 X and 0 O"),
        ("x,b,b,b,b,b,b,b,b,negative", ProblemKind.IMPOSSIBLE, "the game is not over"),
        ("x,x,x,o,o,?,b,b,b,positive", ProblemKind.UNREADABLE, "cell 5 is '?'"),
        ("x,x,x,o,o,,b,b,b,positive", ProblemKind.UNREADABLE, "cell 5 is ''"),
        ("x,x,x,o,o,b,b,b,positive", ProblemKind.UNREADABLE, "9 fields"),
        ("x,x,x,o,o,b,b,b,b,postive", ProblemKind.UNREADABLE, "it should be positive"),
        ("x,x,x,o,o,b,b,b,b,negative", ProblemKind.MISLABELLED, "should be positive"),
    ],
)
def test_a_bad_first_row_is_found_with_its_cause(audited, endgame_lines, row, kind, cause):
    log = audited([row, *endgame_lines])
    [problem] = log.problems[kind]
    assert (log.wrong, problem.line) == (1, 1)
    assert cause in problem.message


@pytest.mark.parametrize("words", [("negative", "positive"), ("false", "true"), ("0", "1"), ("negativo", "positivo")])
def test_reversed_labels_are_all_wrong(audited, endgame_lines, words):
    log = audited([line[:18] + words[line.endswith("negative")] for line in endgame_lines], limit=3)
    assert (log.wrong, len(log.problems[ProblemKind.MISLABELLED])) == (958, 3)


def test_labels_that_could_go_either_way_are_asked_about(audited, endgame_lines):
    lines = [line[:18] + ("red", "blue")[index % 2] for index, line in enumerate(endgame_lines)]
    with pytest.raises(UsageError, match=r"'red', 'blue'.*--labels"):
        audited(lines)
    assert audited(lines, labels=["Red", "Blue"]).wrong == 626 // 2 + 332 // 2


def test_numbers_for_marks_are_asked_about(audited, endgame_lines):
    numbers = {"x": "1", "o": "-1", "b": "0", "positive": "1", "negative": "0"}
    lines = [",".join(numbers[field] for field in line.split(",")) for line in endgame_lines]
    with pytest.raises(UsageError, match="--marks"):
        audited(lines)
    assert found(audited(lines, marks=["1", "-1", "0"])) == {}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no rows"),
        (b"name,age\nAda,36\n", "no format"),
        (bytes(range(256)), "no format"),
        (b"x,x,x,o,o,b,b,b,b\n", "no label"),
        (b"x,x,x,o,o,b,b,b,b,true,false\n", "column 10 or 11"),
    ],
)
def test_other_files_are_refused_with_the_cause(audited, content, cause):
    with pytest.raises(UsageError, match=cause):
        audited(content)


def test_duplicates_and_gaps_are_reported_but_exit_0(cli, endgame_lines):
    done = cli("dataset", "audit", "-", "--json", stdin="\n".join([*endgame_lines[1:], endgame_lines[5]]))
    report = json.loads(done.stdout)
    assert (done.returncode, report["rows"], report["wrong"]) == (0, 958, 0)
    assert [(each["kind"], each["line"], each["row"]) for each in report["findings"]] == [
        ("duplicate", 958, endgame_lines[5]),
        ("missing", None, endgame_lines[0]),
    ]


def test_a_wrong_row_exits_1_and_cannot_drive_the_terminal(cli, endgame_lines):
    done = cli("dataset", "audit", "-", stdin="\n".join([*endgame_lines, "\x1b[2J[red]"]))
    assert done.returncode == 1
    assert r"line 959  \x1b[2J[red]" in done.stdout


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("tic-tac-toe.data", []),
        ("header-true-false.csv", []),
        ("numeric-header.data", []),
        ("four-wrong-rows.csv", [960, 961, 962, 963]),
    ],
)
def test_the_published_copies(public, audited, name, lines):
    log = audited((public / "endgame" / name).read_bytes())
    assert [each.line for kept in log.problems.values() for each in kept] == lines
    assert (log.rows, log.wrong) == (958 + len(lines), len(lines))


def labelled(lines, words):
    return "\n".join(line[:18] + words[line.endswith("negative")] for line in lines)


RUSSIAN = [("положительный", "отрицательный"), ("да", "нет"), ("ИСТИНА", "ЛОЖЬ"), ("ДА", "НЕТ")]


@pytest.mark.parametrize(
    ("words", "encoding"), [*((words, "utf-8") for words in RUSSIAN), *((words, "cp1251") for words in RUSSIAN[:2])]
)
def test_russian_labels_keep_their_meaning(audited, endgame_lines, encoding, words):
    for labels, wrong in (words, 0), (words[::-1], 958):
        assert audited(labelled(endgame_lines, labels).encode(encoding)).wrong == wrong


@pytest.mark.parametrize("encoding", ["cp1251", "cp866", "koi8-r", "mac-cyrillic"])
@pytest.mark.parametrize("words", RUSSIAN[2:])
@pytest.mark.parametrize("is_stated", [False, True])
def test_reversed_labels_never_pass_however_their_encoding_is_guessed(
    audited, endgame_lines, words, encoding, is_stated
):
    try:
        outcome = audited(labelled(endgame_lines, words[::-1]).encode(encoding), labels=is_stated and words).wrong
    except UsageError as error:
        outcome = str(error)
    assert outcome == 958 or outcome.endswith("Give --labels WON NOT_WON, or if they look garbled, save it as UTF-8.")


def test_a_known_word_keeps_its_meaning_beside_inferred_ones(audited, endgame_lines):
    lines = [endgame_lines[0], *relabel("kyllä", "ei")(endgame_lines[1:])]
    assert found(audited(lines)) == {}


def test_inferred_meanings_are_part_of_the_verdict_and_can_be_stated(tmp_path, capsys, endgame_lines):
    path = tmp_path / "reversed.csv"
    path.write_text(labelled(endgame_lines, ("ei", "kyllä")), encoding="utf-8")

    def audit(*options):
        return main(["dataset", "audit", str(path), *options]), capsys.readouterr().out

    verdict = " ".join(audit()[1].partition("\n\n")[0].split())
    assert "That holds only if 'ei' means that X has won" in verdict
    assert "--labels WON NOT_WON" in json.loads(audit("--json")[1])["assumption"]
    status, printed = audit("--json", "--labels", "kyllä", "ei")
    assert (status, json.loads(printed)["wrong"], json.loads(printed)["assumption"]) == (1, 958, None)
