import subprocess
import sys
import threading
import time

import pytest
from distributed import Client, LocalCluster
from interrupting import small_shards
from made_up import bank_documents, spacy_model, write_jsonl
from polars.testing import assert_frame_equal

import firth
from firth.errors import ClusterError, TooManyTokensError
from firth.system import dask_cluster

WORDS = ["bank", "river", "unicorn", "money"]


@pytest.fixture(scope="module")
def cluster():
    """A scheduler and two worker processes, which nothing restarts."""
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as scheduler,
        Client(scheduler, set_as_default=False) as client,
    ):
        command = [sys.executable, "-m", "dask", "worker", scheduler.scheduler_address]
        command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            client.wait_for_workers(2, timeout=60)
            yield client, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def results(source, path, **options):
    with small_shards:
        corpus = firth.build(source, path, lang="en", **options)
    counts = firth.cooccurrences(corpus).matrix.toarray().tolist()
    studies = firth.study_words(corpus, WORDS, tokens=50, model="recommended")
    ranking = firth.rank_words(corpus, by="year", min_count=5, studied=1, tokens=30)
    return corpus.manifest.shards, counts, studies.rows(), ranking


def assert_alike(spread, alone):
    assert spread[:-1] == alone[:-1]
    assert_frame_equal(spread[-1], alone[-1], abs_tol=1e-5)  # scores are summed in 32 bits


@pytest.mark.parametrize("tagged", [False, True])
def test_a_cluster_gives_what_one_computer_gives(cluster, tmp_path, tagged):
    client, _ = cluster
    source = write_jsonl(tmp_path / "a.jsonl", bank_documents(21))
    options = {"tagger": f"spacy:{spacy_model('en_core_web_sm')}"} if tagged else {}

    def done():
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    before = done()
    with firth.on_cluster(client):
        spread = results(source, tmp_path / "spread/c", **options)
    assert done() - before > len(spread[0]) + len(WORDS)
    assert_alike(spread, results(source, tmp_path / "alone/c", **options))


def test_the_command_takes_an_address(cluster, run, own_banks, tmp_path):
    (tmp_path / "words.txt").write_text("\n".join(WORDS))
    arguments = ["--words", "words.txt", "--tokens", 50, "--model", "recommended"]
    address = cluster[0].scheduler.address
    code, table, _ = run("study", own_banks.path, *arguments, "--scheduler", address)
    assert code == 0 and all(word in table for word in WORDS)


def test_a_build_survives_a_killed_worker(cluster, tmp_path):
    client, workers = cluster
    source, ended = write_jsonl(tmp_path / "a.jsonl", bank_documents(300)), threading.Event()

    def kill_midway():
        while len(list(tmp_path.glob(".*/*/data/shards/*"))) < 5:
            if ended.is_set():
                return
            time.sleep(0.005)
        workers[0].kill()

    threading.Thread(target=kill_midway).start()
    with firth.on_cluster(client):
        spread = results(source, tmp_path / "spread/c")
    ended.set()
    assert workers[0].poll() is not None
    assert_alike(spread, results(source, tmp_path / "alone/c"))


def test_a_scheduler_without_workers_is_reported(monkeypatch):
    monkeypatch.setattr(dask_cluster, "_PATIENCE_SECONDS", 1)
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as idle,
        pytest.raises(ClusterError, match="no workers"),
        firth.on_cluster(idle.scheduler_address),
    ):
        pass


def test_many_words_are_summarised_and_not_studied_twice(own_banks):
    def stored():
        return {path: path.stat().st_mtime_ns for path in own_banks.path.rglob("*.*")}

    first = firth.study_words(own_banks, WORDS[:2], tokens=40)
    before = stored()
    table = firth.study_words(own_banks, WORDS[:3], tokens=40)
    assert table[:2].equals(first) and stored() == before
    assert table.row(0)[:4] == ("bank", 240, 40, 3) and "unicorn" in table["note"][2]


def test_a_grid_that_cannot_fit_is_refused_with_what_would(corpus_of):
    corpus = corpus_of("The bank is near a river. " * 21_000)
    with pytest.raises(TooManyTokensError, match="20,000"):
        firth.study(corpus, "bank", tokens=None).clouds()
