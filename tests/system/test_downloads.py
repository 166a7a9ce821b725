import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from firth.errors import DownloadError
from firth.system import progress
from firth.system.downloads import HUB, Download, RemoteFile

CONTENTS = {"small.json": b"{}", "weights.bin": bytes(range(256)) * 10_000}
FILES = tuple(
    RemoteFile(name, f"{HUB}/{name}", hashlib.sha256(content).hexdigest(), len(content))
    for name, content in CONTENTS.items()
)
MODEL = Download("model", "the model", FILES)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A mirror on this computer: its folder, and the paths that it was asked for."""
    folder, asked = tmp_path / "hub", []
    folder.mkdir()
    for name, content in CONTENTS.items():
        (folder / name).write_bytes(content)

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("FIRTH_DOWNLOADS", str(tmp_path / "downloads"))
        monkeypatch.delenv("FIRTH_OFFLINE")
        yield folder, asked
        server.shutdown()


def held():
    return {path.name: path.read_bytes() for path in MODEL.folder.iterdir()}


def test_files_are_fetched_once_even_by_two_at_a_time(hub):
    threads = [threading.Thread(target=MODEL.fetch) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    MODEL.fetch()
    assert held() == CONTENTS
    assert hub[1] == ["/small.json", "/weights.bin"]


@pytest.mark.parametrize("damage", [lambda b: b[:1000], lambda b: b[::-1], lambda b: b * 3])
def test_a_broken_download_leaves_nothing_and_is_mended(hub, damage):
    (hub[0] / "weights.bin").write_bytes(damage(CONTENTS["weights.bin"]))
    with pytest.raises(DownloadError, match="checksum"):
        MODEL.fetch()
    assert list(held()) == ["small.json"]
    assert not MODEL.is_present

    (hub[0] / "weights.bin").write_bytes(CONTENTS["weights.bin"])
    with pytest.raises(DownloadError):
        MODEL.fetch(insist=False)
    MODEL.fetch()
    assert held() == CONTENTS
    assert hub[1] == ["/small.json", "/weights.bin", "/weights.bin"]


def test_a_file_that_was_cut_later_is_fetched_again(hub):
    MODEL.fetch()
    (MODEL.folder / "weights.bin").write_bytes(b"cut")
    assert not MODEL.is_present
    MODEL.fetch()
    assert held() == CONTENTS


def test_progress_tells_the_size_and_can_stop_the_work(hub):
    class Stopper(progress.TerminalWatcher):
        def advanced(self, task):
            if task.done > 1000:
                raise KeyboardInterrupt(task.label)

    with pytest.raises(KeyboardInterrupt, match=r"\(3 MB\)"), progress.watched_by(Stopper()):
        MODEL.fetch()
    assert list(held()) == ["small.json"]


def test_offline_nothing_is_asked_and_a_folder_serves(hub, tmp_path, monkeypatch):
    MODEL.copy_to(tmp_path / "stick")
    MODEL.remove()
    hub[1].clear()
    monkeypatch.setenv("FIRTH_OFFLINE", "1")
    with pytest.raises(DownloadError, match="FIRTH_OFFLINE"):
        MODEL.fetch()
    with pytest.raises(DownloadError, match="Cannot copy"):
        MODEL.copy_from(tmp_path)
    MODEL.copy_from(tmp_path / "stick")
    assert held() == CONTENTS
    assert hub[1] == []
