import json

from pytest import approx

from cdgrs.client import Client
from cdgrs_cli.city import DOMAINS
from tests.answers.recording import RECORDED, answers_of


def test_a_generated_city_gets_the_answers_that_the_first_release_gave(start_cluster):
    with Client(start_cluster(DOMAINS).address) as client:
        answers = answers_of(client)
    for question, rows in json.loads(RECORDED.read_text()).items():
        assert answers[question] == [approx(row, rel=2e-3) for row in rows], question
