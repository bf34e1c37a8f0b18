"""What the commands print while they work."""

from omnibench import Notice
from omnibench_cli._progress import Display


def test_a_note_that_every_level_or_round_repeats_is_shown_once(capsys):
    with Display() as display:
        for message in ("First.", "Second.", "First."):
            display(Notice(message=message))
    assert capsys.readouterr().err == "Note: First.\nNote: Second.\n"
