from eventcore import validate

IDLE_POPS = (
    b"game: peng\nplayers: Red, Blue, Green\noptions: idle_pop=last_resort\nRed pop\nBlue pop\nGreen pop\n"
)


def test_letting_a_move_stand_that_shows_no_fault_is_noted():
    report = validate(IDLE_POPS + b"ruling stand 1 by Judge: Red held a 3")
    assert (report.verdict, report.findings) == ("consistent", ())
    assert any(note.startswith("Entry 1 was let stand, though no fault shows") for note in report.notes)


def test_a_deduced_fault_can_be_let_stand():
    report = validate(IDLE_POPS + b"ruling stand 3 by Judge: too late")
    assert (report.verdict, [finding.excused for finding in report.findings]) == ("consistent", ["let stand"])
