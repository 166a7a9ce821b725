"""Runs the command that Firth prints for a result."""

import io
import shlex
from itertools import groupby

import polars as pl
from polars.testing import assert_frame_equal


def run_printed(run, origin, *flags):
    parts = groupby(shlex.split(origin.command), lambda word: word == "&&")
    *before, last = (list(words)[1:] for is_joint, words in parts if not is_joint)
    for words in (*before, [*last, *flags]):
        status, out, errors = run(*words)
        assert status == 0, errors
    return out


def assert_prints_table(run, origin, table, *flags):
    out = run_printed(run, origin, *flags, "--format", "json")
    made = pl.read_json(io.StringIO(out), schema=table.schema)
    assert_frame_equal(made, table, check_dtypes=False)
