"""`firth download`."""

from firth import downloading
from firth.cli.deriving import runner
from firth.cli.running import Run


@runner(opens=downloading.download)
def download(run: Run) -> None:
    """For a computer with no network, run it with --to on one that has, and then with --from."""
    run.out.table(run.open(downloading.download), run.top)
