"""A copy of the repository as a Compose project of its own, under a real engine."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]
IMAGE, BASE_IMAGE = "cdgrs-test", "cdgrs-test-base"  # Both are kept, so that the next run builds less.
_AUTHORITIES = "index-authorities.pem"
_READ_METRICS = "import urllib.request as r; print(r.urlopen('http://127.0.0.1:9100').read().decode())"


def documented(heading, language="sh"):
    """Return the blocks of code under a heading of the manual."""
    manual = (ROOT / "docs/deployment.md").read_text()
    section = re.search(rf"^#+ {heading}\n(.*?)^##", manual, re.MULTILINE | re.DOTALL)[1]
    return re.findall(rf"```{language}\n(.*?)```", section, re.DOTALL)


class Project:
    def __init__(self, folder, address, http_address):
        self.folder, self.address, self.http_address = folder, address, http_address
        self.name = f"cdgrs-test-{secrets.token_hex(4)}"
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("COMPOSE_")} | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "COMPOSE_PROJECT_NAME": self.name,
            "CDGRS_IMAGE": IMAGE,
            "CDGRS_ADDRESS": address,
            "CDGRS_PORT": address.rpartition(":")[2],
            "CDGRS_HTTP_PORT": http_address.rpartition(":")[2],
        }
        self._copy_sources()
        self._find_compose()

    def run(self, *command):
        """Return a command's output, or fail with all that it said."""
        done = subprocess.run(
            command, cwd=self.folder, env=self.env, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{' '.join(command)}\n{done.stdout}\n{done.stderr}"
        return done.stdout

    def compose(self, *arguments):
        return self.run("docker", "compose", *arguments)

    def follow(self, commands):
        """Type commands into a shell, which remembers the key from one time to the next."""
        output = self.run("bash", "-ec", f'{commands}printf "\\n%s" "$CDGRS_KEY"')
        output, _, self.env["CDGRS_KEY"] = output.rpartition("\n")
        return output

    def build(self):
        """Build on the images that the environment names, else on a stand-in, else on the official ones."""
        if not {"PYTHON_IMAGE", "REDIS_IMAGE"} & self.env.keys() and shutil.which("mmdebstrap"):
            if not self.run("docker", "images", "--quiet", BASE_IMAGE):
                self.run(str(ROOT / "deploy/make-base-image"), BASE_IMAGE)
            self.env |= {"PYTHON_IMAGE": BASE_IMAGE, "REDIS_IMAGE": BASE_IMAGE}
        self.compose("build")

    def containers(self, *services):
        return self.compose("ps", "--quiet", *services).split()

    def start_times(self, *services):
        """Return when each running container last started, by its id."""
        details = json.loads(self.run("docker", "inspect", *self.containers(*services)))
        return {each["Id"]: each["State"]["StartedAt"] for each in details}

    def is_healthy(self, container):
        return self.run("docker", "inspect", "--format", "{{.State.Health.Status}}", container) == "healthy\n"

    def lists_ranked(self, container):
        """Return the number of queries that one replica of a domain has had."""
        metrics = self.run("docker", "exec", container, "python", "-c", _READ_METRICS)
        count = re.search(
            r'^cdgrs_request_seconds_count\{.*DomainService\.Rank"\} (.*)', metrics, re.MULTILINE
        )
        return float(count[1]) if count else 0

    def _copy_sources(self):
        sent = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
        for name in ["Dockerfile", ".dockerignore", "docker-compose.yml", *sent]:
            if (ROOT / name).is_dir():
                shutil.copytree(ROOT / name, self.folder / name, ignore=shutil.ignore_patterns("__pycache__"))
            elif (ROOT / name).exists():
                shutil.copy(ROOT / name, self.folder / name)
        if trusted := self.env.get("PIP_CERT") or self.env.get("SSL_CERT_FILE"):
            shutil.copyfile(trusted, self.folder / _AUTHORITIES)

    def _find_compose(self):
        """Where Compose is only a program on PATH, make it a plugin too, for this project alone."""
        if subprocess.run(["docker", "compose", "version"], capture_output=True).returncode:
            program = shutil.which("docker-compose")
            assert program, "neither `docker compose` nor docker-compose is installed"
            plugins = self.folder / ".docker/cli-plugins"
            plugins.mkdir(parents=True)
            (plugins / "docker-compose").symlink_to(program)
            self.env["DOCKER_CONFIG"] = str(plugins.parent)
