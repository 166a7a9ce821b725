"""Conditions on metadata, as people type them."""

from datetime import date, datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from firth import FirthError
from firth.corpus.filters import matching_rows
from firth.corpus.groups import groups_of, time_column, two_groups

SPEECHES = pl.DataFrame(
    {
        "id": ["a", "b", "c", "d", "7"],
        "date of speech": [
            *(date(1899, 12, 31), date(1900, 1, 1), date(1900, 12, 31), date(1901, 3, 14), None)
        ],
        "speaker": ["John F. Kennedy", "O'Brien", "Ann and Bo", "Ann", "Ann"],
        "words": [10, 20, 30, 40, 50],
    }
)


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("Date of speech > 1900", "d"),
        ('"date of speech" >= 1900', "bcd"),
        ("date of speech <= 1900", "abc"),
        ("date of speech = 1900", "bc"),
        ("date of speech != 1900", "ad"),
        ("date of speech < 1900-12-31", "ab"),
        ("date of speech < '1900-12'", "ab"),
        ("1900 < date of speech", "d"),
        ("date of speech between 1900-02 and 1901", "cd"),
        ("date of speech not in (1899, 1901-03)", "bc"),
        ("date of speech like '%-12-%'", "ac"),
        ("date of speech is null", "7"),
        ("year = 1900 and words > 20", "c"),
        ("speaker = John F. Kennedy or words = 50", "a7"),
        ("speaker = 'Ann and Bo'", "c"),
        ('speaker = "O\'Brien"', "b"),
        ("speaker in (Ann, 'O''Brien')", "bd7"),
        ("not (speaker = Ann)", "abc"),
        ("speaker like Ann%", "cd7"),
        ("lower(speaker) = 'ann'", "d7"),
        ("id = 7", "7"),
        ("words - 5 > 40", "7"),
        ("100 - 60 < words", "7"),
    ],
)
def test_a_condition_chooses(where, ids):
    assert "".join(SPEECHES["id"].filter(matching_rows(SPEECHES, where))) == ids


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("date of speech > 3/4/1900", "holds dates"),
        ("date of speech = 1900-13", "holds dates"),
        ("speaker > 5", "holds text, such as 'John F. Kennedy'"),
        ("speaker = ann", "has: Ann, Ann and Bo"),
        ("words > 90", "runs from 10 to 50"),
        ("party = Whig", "The columns are: id, date of speech"),
    ],
)
def test_a_mistake_names_its_cause(where, cause):
    with pytest.raises(FirthError, match=cause):
        matching_rows(SPEECHES, where)


PIECES = ["speaker", "date of speech", "words", " in ", " and ", " between ", "19", *"'\"(),<=> -x"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_condition_gives_rows_or_a_clear_error(where):
    try:
        assert matching_rows(SPEECHES, where).any()
    except FirthError as error:
        assert "olumn" in str(error) or "condition" in str(error)


@pytest.mark.parametrize(
    "moments",
    [
        [date(1900 + n, 6, 1) for n in range(30)],
        [date(2020, 1, 1 + n) for n in range(5)],
        [datetime(2020, 1, 1, n, 30) for n in range(20)],
    ],
)
def test_the_conditions_of_two_halves_choose_those_halves(moments):
    table = pl.DataFrame({"posted": moments})
    groups = two_groups(table, time_column(table))
    assert abs(2 * groups.codes.sum() - len(table)) <= 1
    for code, condition in enumerate(groups.conditions):
        assert (matching_rows(table, condition) == (groups.codes == code)).all()


def test_periods_claim_no_years_that_the_corpus_lacks():
    table = pl.DataFrame({"year": [1790, 1820, 1851]})
    assert groups_of(table, "year", 50).names == ["1790–1799", "1800–1849", "1850–1851"]
