"""The page and the server agree on the types of questions and answers."""

import subprocess
import sys
from pathlib import Path

import pytest
from checking_server import require_fitting

from firth.errors import SettingError
from firth.explorer.questions.asking import ask
from firth.explorer.questions.studies import OpenStudies
from firth.explorer.service import service_for

BANK = {"options": {"words": ["bank"]}}


def test_the_committed_types_of_the_page_are_those_of_the_server():
    script = Path(__file__).parents[2] / "web" / "generate_types.py"
    done = subprocess.run([sys.executable, script, "--check"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("question", "arguments", "fault"),
    [
        ("cloud", BANK, "model is missing"),
        ("sample", {**BANK, "model": "x"}, "it takes no model"),
        ("sample", [], r"its arguments must be values by name, not \[\]"),
        ("document", {**BANK, "id": "a#1", "reach": "5"}, "reach must be a whole number, not '5'"),
        ("explain", {**BANK, "model": "x", "ids": ["a", 2]}, "each of ids must be text, not 2"),
        ("sample", {"options": {"words": ["bank"], "seed": "1"}}, "seed must be a whole number"),
        ("report", {"tool": "neighbours", "arguments": {"word": "bank"}}, "space is missing"),
        ("rank", {"words": 1.5, "by": None}, "words must be a list or a whole number"),
        ("relevance", {**BANK, "model": "x", "thresholds": {"both": 1}}, "both must be true or"),
    ],
)
def test_arguments_of_the_wrong_type_are_named(corpus, question, arguments, fault):
    with pytest.raises(SettingError, match=fault):
        ask(service_for(OpenStudies(corpus)), question, arguments)


@pytest.mark.parametrize(
    "row", [{"word": "a"}, {"word": "a", "count": "1"}, {"word": "a", "count": 1, "rank": 1}]
)
def test_the_server_of_the_tests_notices_a_row_that_does_not_fit(row):
    require_fitting("complete", [{"word": "a", "count": 1}])
    with pytest.raises(ValueError, match=r"count|rank"):
        require_fitting("complete", [row])
