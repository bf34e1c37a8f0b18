import subprocess
import sys
from pathlib import Path

from omnibench_corpus import prepare
from omnibench_scorer import score
from omnibench_spec import validate


def test_the_example_host_writes_a_valid_artifact_without_numpy(tmp_path, monkeypatch):
    monkeypatch.setenv("OMNIBENCH_HOME", str(tmp_path / "home"))
    dataset, out = tmp_path / "slice", tmp_path / "run.jsonl"
    prepare("asr.librispeech.slice.en.v1", dataset)
    command = [sys.executable, "-X", "importtime", Path(__file__).with_name("host.py"), dataset, out]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "omnibench_producer" in imports and "numpy" not in imports
    assert validate(out) == []
    assert 0.8 < score(dataset, dataset, out).accuracy.wer.rate < 1
