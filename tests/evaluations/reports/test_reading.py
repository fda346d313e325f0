import pytest

from evaluations.reports.locate import from_table
from evaluations.reports.results import read_results
from evaluations.reports.text import ReportError

EXPECTED = [
    ("Qwen/Qwen2.5-7B-Instruct", "Completed", 0.75, [1.0, 0.5], 3, 1),
    ("acme/café-1b", "Timeout", 0.0, [0.0, None], 1, 1),
]


def figures(table):
    results = read_results(from_table(table))
    assert results.warnings == []
    return [
        (m.name, m.status, m.average.mean, [t.mean for t in m.tasks.values()], m.log.steps, m.log.negative_steps)
        for m in results.models
    ]


def warnings(table):
    return "\n".join(read_results(from_table(table)).warnings)


def edit(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def reversed_columns(text):
    return "\n".join(",".join(reversed(line.split(","))) for line in text.splitlines())


SAVED = {
    "as written": lambda text: text.encode(),
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16 with tabs": lambda text: text.replace(",", "\t").encode("utf-16"),
    "Windows": lambda text: text.encode("cp1252"),
    "decimal commas": lambda text: text.replace(",", ";").replace(";0.", ";0,").replace(";1.", ";1,").encode(),
    "title and empty rows": lambda text: f"sep=,\nApril's results,,,,\n,,,,\n{text},,,,\n\n".encode(),
    "per cent": lambda text: text.replace("0.75", "75%").replace("1.0,", "100.00%,").encode(),
    "letter case": lambda text: text.replace("Average Score", " AVERAGE_SCORE").replace("Comp", "comp").encode(),
    "other order": lambda text: reversed_columns(text).encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_csv_reads_the_same_however_it_was_saved(table, how):
    table.write_bytes(SAVED[how](table.read_text(encoding="utf-8")))
    assert figures(table) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-8-sig"])
def test_a_log_reads_the_same_from_a_windows_shell(table, qwen_log, encoding):
    text = qwen_log.read_text(encoding="utf-8").replace("  GRADER", "\x1b[32m12:00:01 INFO GRADER")
    qwen_log.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert figures(table) == EXPECTED


def test_a_disagreement_gives_both_figures_and_drops_the_interval(table):
    edit(table, "1.0,0.5,0.75", "0.0,0.0,0.0")
    assert "task 1 is 0.0 in the CSV but 1.00 in the log" in warnings(table)
    assert "the average is 0.0 in the CSV but 0.75 in the log" in warnings(table)
    assert read_results(from_table(table)).models[0].average.ci95 is None


def test_an_average_that_does_not_match_its_tasks_is_named(table):
    edit(table, "0.75", "0.9")
    assert "average is 0.9, but its tasks average 0.750" in warnings(table)


def test_a_missing_log_is_named_and_its_model_kept(table, qwen_log):
    qwen_log.unlink()
    assert "Qwen_Qwen2.5-7B-Instruct.txt is missing" in warnings(table)
    assert read_results(from_table(table)).models[0].average.mean == 0.75


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("m,Completed,high,1,1", "Task 1 is 'high'"),
        ("m,Completed,1,75,1", "Task 2 is '75'"),
        ("m,Completed,1,inf,1", "Task 2 is 'inf'"),
        ("m,Completed,1", "fewer cells"),
        ("m,Completed,0,5,0,5,0,5", "8 cells"),
        ("m,Fine,1,1,1", "status 'Fine'"),
        (",Completed,1,1,1", "no model name"),
        ('"m,Completed,1,1,1', "status ''"),
    ],
)
def test_a_broken_row_is_named_and_spoils_no_other(table, row, cause):
    edit(table, "Score\n", f"Score\n{row}\n")
    assert "line 2" in warnings(table)
    assert cause in warnings(table)
    assert len(read_results(from_table(table)).models) == 2


def test_a_broken_log_line_is_named(table, qwen_log):
    edit(qwen_log, "SCORE: 0.5", "SCORE: 5.0")
    assert "line 13: the grader score is not a number from 0 to 1" in warnings(table)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no header"),
        (b"PK\x03\x04", "workbook"),
        (b"Model,Status,Task 1,Average Score\n", "no row"),
        (b"Model,Status,Task 1\nm,Completed,1\n", "no Average Score column"),
        (b"Model,Status,Task 1,task_1,Average Score\n", "two columns"),
        (b"Model,Status,Task 1,Average\n" + b"".join(b"m%d,Error,,\n" % n for n in range(201)), "more than 200"),
        (b"x" * 1_000_001, "longer than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(table, content, cause):
    table.write_bytes(content)
    with pytest.raises(ReportError, match=cause):
        read_results(from_table(table))


def one_model(folder, table, **logs):
    (folder / "logs").mkdir()
    (folder / "leaderboard.csv").write_text(table)
    for stem, text in logs.items():
        (folder / "logs" / f"{stem}.txt").write_text(f"Model: m\n{text}")
    results = read_results(from_table(folder / "leaderboard.csv"))
    return results.models[0], " ".join(results.warnings)


@pytest.mark.parametrize(("cells", "status"), [("0.5,1,0.75", "Completed"), ("0.5,,0.5", "Partial"), (",,", "Error")])
def test_without_a_status_column_the_scores_give_the_status(tmp_path, cells, status):
    model, warned = one_model(tmp_path, f"Model,Size,Task1,Task2,Average\nm,8B,{cells}\nTotal,,1,1,1\n")
    assert "it sums up the other rows" in warned
    assert (model.status, model.tasks[1].mean) == (status, None if status == "Error" else 0.5)


REFUSED = "  [ERROR] Task failed: Error code: 400 - unknown model\n"
SCORED = "Step 01: x -> reward=1, done=True\nGRADER SCORE: {} / 1.0\n"


@pytest.mark.parametrize(
    ("row", "log", "status", "scores"),
    [
        ("Completed,0,0,0", f"TASK 1/2\n{REFUSED}", "Error", [None, None, None]),
        ("Completed,0,0,0", f"TASK 1/2\n{REFUSED}GRADER SCORE: 0.0\nFINAL SCORES: Avg 0", "Error", [None, None, None]),
        ("Completed,0,0,0", "", "Error", [None, None, None]),
        ("Timeout,0,0,0", "", "Timeout", [None, None, None]),
        ("Completed,1,0,0.5", f"TASK 1/2\n{SCORED.format(1)}TASK 2/2\n{REFUSED}", "Partial", [1, None, 1]),
        ("Completed,0,0,0", f"TASK 1/2\n{REFUSED}{SCORED.format(0)}TASK 2/2\n{SCORED.format(0)}", "Completed", [0] * 3),
    ],
)
def test_a_zero_for_what_was_never_played_is_no_score(tmp_path, row, log, status, scores):
    model, warned = one_model(tmp_path, f"Model,Status,Task 1,Task 2,Average\nm,{row}\n", m=log)
    assert (model.status, [model.tasks[1].mean, model.tasks[2].mean, model.average.mean]) == (status, scores)
    assert ("0.0 is no score" in warned) == bool(warned) == (not row.startswith(status))


@pytest.mark.parametrize(("score", "used", "why"), [(1, "b.txt", "because it agrees"), (0.5, "a.txt", "none agrees")])
def test_of_two_logs_the_one_that_agrees_is_used_and_both_are_named(tmp_path, score, used, why):
    logs = {"a": f"TASK 1/1\n{SCORED.format(0)}", "b": f"TASK 1/1\n{SCORED.format(1)}"}
    model, warned = one_model(tmp_path, f"Model,Status,Task 1,Average\nm,Completed,{score},{score}\n", **logs)
    assert (model.log_path.name, "in the CSV but" in warned) == (used, score != 1)
    assert "has 2 logs: a.txt, b.txt" in warned
    assert why in warned
