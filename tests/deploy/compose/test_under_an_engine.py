"""The real image and the real Compose file, through the published ports. The tests run in order."""

import json
import random
import time
import urllib.request
from contextlib import closing

import pytest
from grpc import StatusCode

from cdgrs.client import Client
from cdgrs.errors import CdgrsError
from cdgrs_cli.cluster.ports import Ports
from tests.deploy.compose.load import PATIENCE, no_failed_read
from tests.deploy.compose.project import IMAGE, Project, documented
from tests.waiting import eventually

pytestmark = pytest.mark.timeout(1800)

DOMAINS = ["restaurants", "hotels", "attractions", "shopping"]
GROUP = ["ann", "bob"]
USERS, ITEMS, RATINGS_EACH = [*GROUP, *(f"user{n}" for n in range(38))], 40, 10


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    with closing(Ports()) as ports:
        project = Project(tmp_path_factory.mktemp("compose"), ports.reserve(), ports.reserve())
        project.build()
        try:
            yield project
        finally:
            project.compose("down", "--volumes", "--remove-orphans", "--timeout", "0")


@pytest.fixture(autouse=True)
def logs(project):
    """Print what the containers said, which pytest shows if the test fails."""
    yield
    print(project.compose("logs", "--no-color", "--tail", "25"))


@pytest.fixture
def api(project):
    with connect(project) as client:
        yield client


def connect(project):
    client = Client(project.address, key=project.env["CDGRS_KEY"], timeout=PATIENCE)
    eventually(lambda: not client.get_status().unreachable, PATIENCE)
    return client


def generated_ratings():
    chance = random.Random(0)
    rows = (
        f"{domain},{user},{domain}-{item},{chance.randint(1, 5)}\n"
        for domain in DOMAINS
        for user in USERS
        for item in chance.sample(range(ITEMS), RATINGS_EACH)
    )
    return "domain,user_id,item_id,rating\n" + "".join(rows)


def listed(client, domain):
    return [entry.item_id for entry in client.recommend(domain, GROUP).recommendations]


def rated(client, user):
    return {rating.item_id for rating in client.list_ratings("restaurants", user).ratings}


def contents(client):
    status = client.get_status()
    assert not status.unreachable
    return [status.profiles, status.groups, *((d.name, d.ratings, d.items, d.digest) for d in status.domains)]


def ask_replica(project, client, container):
    """Ask until that replica has answered."""
    eventually(lambda: project.is_healthy(container), PATIENCE)
    before = project.lists_ranked(container)
    eventually(
        lambda: (
            all(listed(client, "restaurants") for _ in range(6)) and project.lists_ranked(container) > before
        ),
        PATIENCE,
    )


def test_the_manuals_commands_start_a_locked_cluster_that_imports_refreshes_and_answers(project):
    (project.folder / "ratings.csv").write_text(generated_ratings())
    output = project.follow(documented("Compose")[0])
    with connect(project) as client:
        assert listed(client, "restaurants")[0] in output
        for domain in client.get_status().domains:
            assert domain.ratings == len(USERS) * RATINGS_EACH and domain.generation

    request = urllib.request.Request(
        f"http://{project.http_address}/cdgrs.v1.RecommendationService/Recommend",
        json.dumps({"domain": "hotels", "member_ids": GROUP}).encode(),
        {"Content-Type": "application/json", "Authorization": f"Bearer {project.env['CDGRS_KEY']}"},
    )
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(request) as reply, direct.open(f"http://{project.http_address}/") as page:
        assert json.load(reply)["recommendations"]
        assert b"<html" in page.read()
    with direct.open(f"http://{project.http_address}/openapi.json") as description:
        assert json.load(description)["paths"]
    with Client(project.address, key="") as stranger, pytest.raises(CdgrsError) as refusal:
        stranger.get_status()
    assert refusal.value.code == StatusCode.UNAUTHENTICATED


def test_a_domain_scales_up_and_down_under_load_and_leaves_the_others_alone(project, api):
    before = project.start_times()
    with no_failed_read(api, DOMAINS, GROUP):
        project.follow(documented("More replicas")[0])
        first, second = set(project.containers("restaurants")) - before.keys()
        ask_replica(project, api, first)
        ask_replica(project, api, second)
        project.compose("scale", "restaurants=1")
    assert project.start_times() == before


def test_reads_and_writes_go_on_when_a_replica_is_cut_off_or_killed(project, api):
    project.compose("up", "--detach", "--wait", "--scale", "restaurants=2", "restaurants")
    cut_off, killed = project.containers("restaurants")
    network = f"{project.name}_default"
    ask_replica(project, api, cut_off)
    ask_replica(project, api, killed)
    with no_failed_read(api, DOMAINS, GROUP):
        project.run("docker", "network", "disconnect", network, cut_off)
        api.rate("restaurants", "cy", "restaurants-1", 5)
        assert rated(api, "cy") == {"restaurants-1"}
        project.run("docker", "network", "connect", "--alias", "restaurants", network, cut_off)
        ask_replica(project, api, cut_off)

        api.rate("restaurants", "cy", "restaurants-2", 5)
        project.run("docker", "kill", killed)
        assert rated(api, "cy") == {"restaurants-1", "restaurants-2"}
    project.run("docker", "rm", killed)


def test_a_killed_trainer_holds_up_only_its_own_domains_refresh(project, api):
    with no_failed_read(api, DOMAINS, GROUP):
        project.compose("kill", "hotels-trainer")
    eventually(lambda: api.refresh().refresh.failed_domains == ["hotels"], PATIENCE)
    generations = {domain.name: domain.generation for domain in api.get_status().domains}
    assert generations.pop("hotels") < min(generations.values())
    assert listed(api, "hotels")
    project.compose("up", "--detach", "--wait", "hotels-trainer")
    eventually(lambda: not api.refresh().refresh.error, PATIENCE)


def test_with_redis_killed_answers_are_marked_stale_and_no_acknowledged_write_is_lost(project, api):
    with no_failed_read(api, DOMAINS, GROUP):
        api.rate("restaurants", "di", "restaurants-3", 4)
        project.compose("kill", "redis")
        eventually(lambda: api.recommend("restaurants", GROUP).stale, PATIENCE)
        with pytest.raises(CdgrsError) as refusal:
            api.rate("restaurants", "ed", "restaurants-3", 4)
        assert refusal.value.code == StatusCode.UNAVAILABLE
        project.compose("start", "redis")
        eventually(lambda: not api.get_status().unreachable, PATIENCE)
    eventually(lambda: api.rate("restaurants", "di", "restaurants-4", 4), PATIENCE)
    assert rated(api, "di") == {"restaurants-3", "restaurants-4"}


def test_everything_is_there_after_down_and_up(project, api, capsys):
    eventually(lambda: api.put_group("friday", GROUP), PATIENCE)
    before = contents(api)
    project.compose("down")
    assert not project.containers()
    started = time.monotonic()
    project.compose("up", "--detach")
    eventually(lambda: listed(api, "restaurants"), PATIENCE)
    seconds = time.monotonic() - started
    with connect(project) as client:
        assert contents(client) == before
        assert all(domain.generation for domain in client.get_status().domains)
        assert rated(client, "di") == {"restaurants-3", "restaurants-4"}

    size = int(project.run("docker", "image", "inspect", "--format", "{{.Size}}", IMAGE))
    with capsys.disabled():
        print(f"\nThe image has {size / 1e6:.0f} MB. The first answer came {seconds:.1f} s after `up`.")


def test_a_backup_is_restored_into_fresh_volumes(project, api):
    before, old_key = contents(api), project.env["CDGRS_KEY"]
    project.follow(documented("Restoring into fresh volumes")[0])
    assert project.env["CDGRS_KEY"] != old_key
    with connect(project) as client:
        assert contents(client) == before
        assert client.recommend("hotels", group_id="friday").recommendations


def test_one_entry_adds_a_domain_while_the_others_answer(project, api):
    (entry,) = documented("Adding a domain", "yaml")
    file, before = project.folder / "docker-compose.yml", project.start_times()
    file.write_text(file.read_text().replace("\nservices:\n", f"\nservices:\n{entry}"))
    with no_failed_read(api, DOMAINS, GROUP):
        project.follow(documented("Adding a domain")[0])
        eventually(lambda: api.rate("cinemas", "cy", "odeon", 5), PATIENCE)
        assert eventually(lambda: listed(api, "cinemas"), PATIENCE) == ["odeon"]
    eventually(lambda: api.refresh() and api.get_status().domains[-1].generation, PATIENCE)
    assert before.items() < project.start_times().items()


def test_the_manuals_commands_take_that_domain_out_again(project):
    project.follow(documented("Adding a domain")[1])
    with connect(project) as client:
        assert [domain.name for domain in client.get_status().domains] == DOMAINS
