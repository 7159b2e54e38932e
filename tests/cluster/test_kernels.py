import os

from cdgrs_cli.cluster import kernels


def test_a_cache_from_before_an_upgrade_is_out_of_date_until_it_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setattr(kernels, "_files", lambda pattern: list(tmp_path.rglob(pattern)))
    (tmp_path / "kernel.py").touch()
    assert not kernels.kernels_are_compiled()
    (tmp_path / "kernel.nbi").touch()
    assert kernels.kernels_are_compiled()
    os.utime(tmp_path / "kernel.nbi", (0, 0))
    assert not kernels.kernels_are_compiled()
    kernels.note_kernels_compiled()
    assert kernels.kernels_are_compiled()
