"""What `pip install ./shared` installs. .ci/check-install installs and runs it."""

import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[3]
WHOLE, CLIENT = (tomllib.loads((ROOT / folder / "pyproject.toml").read_text()) for folder in (".", "shared"))


def floors(package):
    pairs = (dependency.split(">=") for dependency in package["project"]["dependencies"])
    return {name: tuple(map(int, floor.split("."))) for name, floor in pairs}


def test_the_client_imports_only_what_its_package_has():
    code = "import sys, cdgrs.client; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    parts = {name.split(".")[1] for name in modules if name.startswith("cdgrs.")}
    packaged = {Path(path).stem for path in CLIENT["tool"]["hatch"]["build"]["only-include"]}
    assert "client" in parts
    assert parts <= packaged
    assert not {"numpy", "pandas", "polars"} & set(modules)


def test_both_packages_have_one_version_and_the_whole_meets_the_clients_floors():
    for key in ("version", "requires-python"):
        assert CLIENT["project"][key] == WHOLE["project"][key]
    whole = floors(WHOLE)
    assert all(whole[name] >= floor for name, floor in floors(CLIENT).items())


def test_every_dependency_has_a_floor():
    project = WHOLE["project"]
    dependencies = project["dependencies"] + project["optional-dependencies"]["tracing"]
    assert [name for name in dependencies if ">=" not in name] == []
