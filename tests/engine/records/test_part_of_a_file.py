"""A record that is one of several in its file."""

from eventcore._judge.records import judge_text
from eventcore._records.lines import RecordText

HEADER = ["game: peng", "players: Red, Blue"]


def test_findings_and_notes_have_the_lines_of_the_file():
    lines = [*HEADER, "position Red space 3", "Who,What", "Red,3 to 9", "Bleu 5"]
    judgement = judge_text(RecordText(lines, first_line=101))
    assert [finding.line for finding in judgement.findings] == [105, 106]
    assert "Read as titles of columns: line 104." in judgement.notes


def test_the_components_of_the_evening_serve_a_record_that_names_none():
    own = judge_text(RecordText(HEADER)).referee.context.header.components
    box = {**own, "cards": {**own["cards"], "pop": 9}}
    assert judge_text(RecordText(HEADER, components=box)).referee.context.header.components == box
