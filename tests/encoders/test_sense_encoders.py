"""Choosing a sense model, and what it says of itself."""

import hashlib
import os
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file

from firth.encoders.sense_encoders import Cuts, SenseEncoder, encoder_for
from firth.errors import DownloadError
from firth.system.downloads import Download, RemoteFile


def download_of(folder):
    contents = {file.name: file.read_bytes() for file in sorted(folder.iterdir())}
    files = (
        RemoteFile(name, "", hashlib.sha256(data).hexdigest(), len(data))
        for name, data in contents.items()
    )
    return Download(folder.name, "a tiny model", tuple(files))


def test_each_language_gets_a_base_that_knows_it():
    assert encoder_for("en").name == "english"
    assert {encoder_for(code).name for code in ("es", "nl", "zh", "ko", "no")} == {"multilingual"}
    assert "multilingual" in encoder_for("ru").base
    assert encoder_for("la") is None
    assert encoder_for("und") is None


def test_an_encoder_reads_once_its_base_is_there(tiny_model):
    tiny = tiny_model()
    encoder = SenseEncoder(tiny.adapter, download_of(tiny.folder))
    assert (encoder.reach, encoder.cuts) == (12, Cuts(coarse=0.35, usual=0.25, fine=0.15))
    lines = [("river ", "bank", ""), ("loan ", "bank", "")]
    with pytest.raises(DownloadError, match="firth download"):
        encoder.read(lines)
    encoder.download.copy_from(tiny.folder)
    vectors = encoder.read(lines)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 1])
    assert vectors[0] @ vectors[1] < 0.9999


def test_the_version_follows_the_adapter_and_the_base(tiny_model):
    tiny = tiny_model()

    def version():
        return SenseEncoder(tiny.adapter, download_of(tiny.folder)).version

    first = version()
    assert version() == first
    (tiny.folder / "config.json").write_bytes(b"{}")
    second = version()
    save_file(tiny.tensors | {"head.bias": np.zeros(24, np.float16)}, tiny.adapter, tiny.facts)
    assert len({first, second, version()}) == 3


def test_the_runtime_is_loaded_late_and_with_its_telemetry_off():
    script = """
import os, sys
from firth.encoders.sense_encoders import encoder_for
encoder_for("en")
print(sorted({"onnx", "onnxruntime", "tokenizers", "torch"} & sys.modules.keys()))

def stop_at_the_runtime(event, given):
    if event == "import" and given[0] == "onnxruntime":
        print(os.environ["ORT_DISABLE_TELEMETRY"])
        sys.exit()

sys.addaudithook(stop_at_the_runtime)
import firth.encoders.running
"""
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    said = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert said.split() == ["[]", "1"]
