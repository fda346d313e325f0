import pytest

STAMP = "20260404_124255"
TABLE = """\
Model,Status,Task 1,Task 2,Average Score
Qwen/Qwen2.5-7B-Instruct,Completed,1.0,0.5,0.75
acme/café-1b,Timeout,0.0,,0.0
"""
LOGS = {
    "Qwen_Qwen2.5-7B-Instruct": """\
============================================================
  🚀 SCHEME DESK EVALUATION
  Model : Qwen/Qwen2.5-7B-Instruct
============================================================
  === TASK 1/2 ===
  Notif : [TASK 2/2 - this line only mentions a task]
  Step 01: approve_scheme('PMKVY') -> reward=10.0, done=True
           ✅ Correct!
  🏁 GRADER SCORE: 1.0 / 1.0
  TASK 2/2
  Step 01: ask_question('bank_name') -> reward=-1.0, done=False
  Step 02: approve_scheme('PMAY') -> reward=3.0, done=True
  GRADER SCORE: 0.5 / 1.0
  📊 FINAL SCORES: Avg 0.75/1.0
""",
    "acme_café-1b": """\
  TASK 1/2
  Step 01: reject_applicant('reward=5, done=True') -> reward=-5.0, done=True
  GRADER SCORE: 0.0 / 1.0
  TASK 2/2
""",
}


@pytest.fixture
def older(tmp_path):
    """A bundle in the older style: no manifest, and logs with indents, banners and emoji."""
    folder = tmp_path / "reports" / f"report_{STAMP}"
    (folder / f"logs_{STAMP}").mkdir(parents=True)
    (folder / f"leaderboard_{STAMP}.csv").write_text(TABLE, encoding="utf-8")
    for stem, text in LOGS.items():
        (folder / f"logs_{STAMP}" / f"{stem}.txt").write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def table(older):
    return older / f"leaderboard_{STAMP}.csv"


@pytest.fixture
def qwen_log(older):
    return older / f"logs_{STAMP}" / "Qwen_Qwen2.5-7B-Instruct.txt"
