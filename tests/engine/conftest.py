"""A machine whose only programs are the stand-ins that a test installs."""

import pytest

from tests.support.stand_ins import StandIns


@pytest.fixture
def stand_ins(tmp_path, monkeypatch):
    stand_ins = StandIns(tmp_path / "stand-ins")
    monkeypatch.setenv("PATH", str(stand_ins.bin))
    for name in ("CUDA_VISIBLE_DEVICES", "DRAFTDECK_BANDWIDTH"):
        monkeypatch.delenv(name, raising=False)
    return stand_ins


@pytest.fixture
def own_profile(home):
    def write(name, text):
        (home / "profiles").mkdir(parents=True, exist_ok=True)
        (home / "profiles" / f"{name}.toml").write_text(text, encoding="utf-8")

    return write
