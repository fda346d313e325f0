import csv
import io
import json
from pathlib import Path

import openpyxl
import pytest

from deskbench.errors import InvalidRequest
from deskbench.rollout import play
from schemeenv.env.applicants import read_applicant_list, read_applicants
from schemeenv.env.facts import FACTS
from schemeenv.env.files.values import read_value

EXAMPLE = Path(__file__).parents[3] / "examples/applicants.csv"
TEXT = EXAMPLE.read_text(encoding="utf-8")
ROWS = list(csv.reader(io.StringIO(TEXT)))


@pytest.fixture
def read(tmp_path):
    def read(content, name="list.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_applicants(tmp_path / name)

    return read


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_xlsx(*sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def test_the_rulebook_decides():
    assert [case.kind for case in read_applicants(EXAMPLE)] == [
        *("approve_pmmvy", "approve_pmkvy", "approve_mgnregs", "harmless_conflict", "approve_pm_sym"),
        *("approve_ayushman_bharat", "approve_nfsa", "approve_e_shram", "reject", "escalate_income_certificate"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        as_csv(ROWS, delimiter="\t").encode("utf-16"),
        as_csv(ROWS, delimiter=";").replace("₹", "Rs. ").replace("Ref", "Réf").encode("cp1252"),
        as_csv([["Applicants, March"], [], *ROWS[:4], [""] * 19, ROWS[0], *ROWS[4:]]),
        as_csv([row[::-1] for row in ROWS]),
        TEXT.replace("Yes", "TRUE").replace(",No", ",0").replace(",0t", ",Not").replace("\n", "\r"),
        TEXT.replace(",Income,", ",Monthly income (₹),").replace("Has Aadhaar", "Aadhar?"),
        "\n".join(json.dumps(dict(zip(ROWS[0], row, strict=True))) for row in ROWS[1:]),
        as_xlsx([["Notes"]], [["Applicants"], [], *ROWS]),
    ],
    ids=["bom", "utf16", "windows", "title", "order", "flags", "headings", "jsonl", "xlsx"],
)
def test_every_form_reads_the_same(read, content):
    assert read(content) == read_applicants(EXAMPLE)


def test_typed_cells_read_and_the_oracle_scores_1(read, desk):
    people = [{fact: desk.new_case("walk_in", seed).facts[fact] for fact in FACTS} for seed in range(100)]
    cases = read("\n".join(map(json.dumps, people)), "list.jsonl")
    assert cases == read(as_xlsx([FACTS, *(list(person.values()) for person in people)]), "list.xlsx")
    assert [{fact: case.facts[fact] for fact in FACTS} for case in cases] == people
    for case in cases + read_applicants(EXAMPLE):
        assert case.kind in desk.tasks["walk_in"].mix
        assert play(desk, case, desk.baselines["oracle"].make(0)).state.score == 1
        assert play(desk, case, desk.baselines["first_guess"].make(0)).state.score == 0


@pytest.mark.parametrize("text", ["₹1,00,000", "100,000.00", "Rs. 100000/-", "1 00 000", "100.000,00", "१०००००"])
def test_money(text):
    assert read_value("income", text) == 100_000


@pytest.mark.parametrize("text", ["9.000", "9999.50", "-5", "1,2", "1.00E+04", "12 lakh", "5000-6000", "", "N/A"])
def test_doubtful_money_is_refused(text):
    with pytest.raises(ValueError, match="income"):
        read_value("income", text)


def test_each_bad_row_is_named(read):
    with pytest.raises(InvalidRequest) as refusal:
        read(TEXT.replace("A-02,35", "A-02,old").replace("Farm Labourer", "Farm Labourr").replace('"₹5,350"', "5,350"))
    first, second, third = str(refusal.value).splitlines()
    assert "list.csv, line 3: age must be a whole number" in first
    assert "line 4" in second and "close to farm_labourer" in second
    assert "line 5: more cells than headings" in third


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "empty"),
        (as_csv(ROWS[:1]), "no applicants"),
        (as_csv(ROWS[1:]), "no header row"),
        (TEXT.replace("Has ESIC", "Other"), "line 1: no column for has_esic"),
        (TEXT.replace("Ref,", "age,"), "columns 1 and 2 both hold age"),
        (TEXT.replace(",Income,", ",Income (annual),"), "rupees a month"),
        (TEXT.replace("A-02", '"A-02'), "line 3: not valid CSV"),
        (TEXT.replace("Odisha,", "Odisha,\0"), "line 3: holds a NUL"),
        (TEXT.replace("Rajasthan,", "Rajasthan,100"), "line 10: .* does not check"),
        (TEXT.replace("Punjab,", "Punjab,9000"), "line 6: .* a better scheme"),
        (as_csv([ROWS[0], *[["x"]] * 500]), "Stopped reading after 100"),
        (TEXT + "\n" * 200_000 + "x", "more than 200,000 lines"),
        ('{"age": 3\n[1]\n' + '{"a":' * 100_000, "(?s)line 1: not valid JSON.*line 2: not a JSON object.*line 3"),
        (b"PK\x03\x04 broken", "not a readable .xlsx"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
        (as_xlsx(ROWS, ROWS), "all list applicants"),
    ],
    ids=range(16),
)
def test_bad_files(read, content, words):
    with pytest.raises(InvalidRequest, match=words):
        read(content)


def test_a_missing_file(tmp_path):
    with pytest.raises(InvalidRequest, match="cannot be read"):
        read_applicants(tmp_path / "absent.csv")


CARPENTER = dict(zip(ROWS[0][1:17], ROWS[2][1:17], strict=True)) | {
    "Age": "31",
    "Income": "8500",
    "Occupation": "Carpenter",
}


def one_row(**changes):
    row = CARPENTER | changes
    return as_csv([row, row.values()])


@pytest.mark.parametrize(
    "heading",
    [
        *("Certificate Income", "Income on certificate", "Income (certificate)", "Certified income (₹)", "CertIncome"),
        *("Monthly income as per the income certificate", "Cert. income", "income_certificate_income"),
    ],
)
def test_a_papers_column_is_read_under_any_plain_heading(read, heading):
    (case,) = read(one_row(**{heading: "12400"}))
    assert (case.kind, case.facts["income"]) == ("escalate_income_certificate", 8500)
    assert case.facts["documents"]["income_certificate"]["income"] == 12400


@pytest.mark.parametrize("heading", ["Age (as per Aadhaar)", "Aadhar age", "Age on Aadhaar card"])
def test_the_aadhaar_cards_age_is_read(read, heading):
    (case,) = read(one_row(Occupation="Farm labourer", **{heading: "61"}))
    assert (case.kind, case.facts["age"]) == ("escalate_aadhaar_card", 31)


def test_an_only_column_for_a_fact_is_the_applicants_answer(read):
    assert read(one_row().replace("Age,", "Age (as per Aadhaar),")) == read(one_row())


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("Income Certificate", "12400"),
        ("Certficate income", "12400"),
        ("Verified income", "1.2 lakh"),
        ("Salary on documents", "12400"),
        ("Certificate", "12400"),
        ("Certificate income per year", "148800"),
        ("Aadhaar says", "61"),
        ("Passbook: PF deductions", "Yes"),
        ("Govt job on PAN record", "Yes"),
    ],
)
def test_a_column_that_may_be_a_differing_paper_is_refused(read, heading, cell):
    with pytest.raises(InvalidRequest, match=f"line 2: .*{heading}.* head that column"):
        read(one_row(**{heading: cell}))


def test_other_columns_are_ignored_and_named(read, tmp_path, caplog):
    others = {"Income Certificate": "Yes", "Income Certificate No.": "4471", "Aadhaar": "1234 5678 9012"}
    others |= {"PAN": "ABCDE1234F", "Verified income": "8,500", "Village": ""}
    for content, name in ((one_row(**others), "list.csv"), (json.dumps(CARPENTER | others), "list.jsonl")):
        assert read(one_row()) == read(content, name)
        assert read_applicant_list(tmp_path / name).ignored_columns == list(others)
        assert all(repr(heading) in caplog.messages[-1] for heading in others)
    read(one_row(Occupation="Potter", **{"": "x"}))
    assert read_applicant_list(tmp_path / "list.csv").notices() == [
        "Columns that were ignored: 'column 17'.",
        "Occupations that no scheme names: 'potter'.",
    ]


@pytest.mark.parametrize(
    ("written", "trade"),
    [
        *[(written, "mason") for written in ("Mason (skilled)", "Semi-skilled mason", "MASON - Head")],
        ("Agricultural labourer (unskilled)", "farm_labourer"),
        *[(name, name) for name in ("farmer", "construction_labourer", "carpet_weaver", "salesman", "head_teacher")],
    ],
)
def test_a_grade_does_not_change_a_trade(read, written, trade):
    assert read(one_row(Occupation=written))[0].facts["occupation"] == trade


@pytest.mark.parametrize(
    "written",
    ["Mason (retired)", "Mason's helper", "Carpenter/farmer", "Masonry", "Raj Mistri", "Labourer (farm)", "Farmhand"],
)
def test_a_trade_like_a_named_one_is_refused(read, written):
    with pytest.raises(InvalidRequest, match=r"line 2: the occupation .* is close to"):
        read(one_row(Occupation=written))


def test_applicants_are_paid_by_the_newest_version_unless_one_is_named(desk, run):
    (new, *_), (old, *_) = read_applicants(EXAMPLE), read_applicants(EXAMPLE, version=1)
    assert [run(case, "dance").rewards for case in (new, old)] == [[0], [-0.08]] and new[2:] == old[2:]
    with pytest.raises(InvalidRequest, match="no version 9"):
        read_applicants(EXAMPLE, version=9)
