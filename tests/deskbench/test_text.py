import pytest

from deskbench.text import decode_text, one_line

SHORT_FILES = [
    "Model,Status,Task 1,Average Score\n{},Completed,1,1\n",
    "Model\tStatus\tTask 1\tAverage Score\r\nacme/{}-1b\tCompleted\t1.0\t1.0\r\n",
    "Model: {}\nTASK 1/1\nGRADER SCORE: 1.0 / 1.0\n",
    "title: {}\nschemes:\n  - name: A\n    conditions: {{age: {{min: 18}}}}\n",
]
WESTERN = ["m", "café", "José", "don’t", "€5", "–", "½", "Müller", "\xa0"]
OTHER = ["₹5,000", "किसान", "长长长", "✅", "═" * 40, "→"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_short_file_reads_as_it_was_written(encoding):
    words = WESTERN if encoding == "cp1252" else WESTERN + OTHER
    # Only a file of even length can be mistaken for UTF-16.
    texts = [file.format(word) + end for file in SHORT_FILES for word in words for end in ("", "\n")]
    assert [decode_text(text.encode(encoding)) for text in texts] == texts


@pytest.mark.parametrize("end", ["", "\n"])
def test_a_short_log_with_colour_codes_is_not_taken_for_utf_16(end):
    text = f"Model: acme/absent\n\nTASK 1/1\n  \x1b[32m[ERROR] Task 1 failed: Error code: 400\x1b[0m{end}"
    assert decode_text(text.encode()) == text


def test_bytes_in_none_of_the_encodings_are_no_text():
    assert decode_text(b"age\x81\x8d") is None
    assert decode_text(b"") == ""


def test_one_line_escapes_what_breaks_a_line_or_drives_a_terminal_and_keeps_every_script():
    assert one_line("a\r\nb\x1b[2J\x85\u2028\u202e\ud800") == r"a\r\nb\x1b[2J\x85\u2028\u202e\ud800"
    assert one_line("क्\u200dष\xa0长") == "क्\u200dष\xa0长"
