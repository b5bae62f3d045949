def test_a_class_gets_one_line_for_each_file_with_the_correct_ones_first(project):
    project.add(*(f"student{number}" for number in range(20)))
    project.add("late", wrong=True)
    lines = [line.split() for line in project.run("check", ".", "--games", "2x2", status=1).stdout.splitlines() if line]
    assert [line[:2] for line in lines[:21]] == [
        *([f"student{number}.py", "correct"] for number in range(20)),
        ["late.py", "wrong"],
    ]
    assert " ".join(lines[21]) == "21 files: 20 correct, 1 wrong."
