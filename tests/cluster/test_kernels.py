import os

from cdgrs_cli.cluster import kernels


def test_a_cache_from_before_an_upgrade_is_out_of_date_until_it_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setattr(kernels, "_files", lambda package, pattern: list(tmp_path.rglob(pattern)))
    (tmp_path / "kernel.py").touch()
    assert not kernels.kernels_are_compiled("cdgrs_domain")
    (tmp_path / "kernel.nbi").touch()
    assert kernels.kernels_are_compiled("cdgrs_domain")
    os.utime(tmp_path / "kernel.nbi", (0, 0))
    assert not kernels.kernels_are_compiled("cdgrs_domain")
    kernels.note_kernels_compiled("cdgrs_domain")
    assert kernels.kernels_are_compiled("cdgrs_domain")


def test_every_package_with_kernels_can_compile_them_ahead():
    assert all(kernels._files(package, "precompile.py") for package in kernels.PACKAGES)
