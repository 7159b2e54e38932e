import json

from pytest import approx

from cdgrs.client import Client
from cdgrs_cli.city import DOMAINS
from tests.answers.recording import RECORDED, answers_of


def test_the_papers_model_gives_the_answers_that_the_first_release_gave(start_cluster):
    with Client(start_cluster(DOMAINS).address) as client:
        answers = answers_of(client)
    for question, rows in json.loads(RECORDED.read_text()).items():
        expected = [[item_id, *(approx(each, rel=1e-3) for each in figures)] for item_id, *figures in rows]
        assert answers[question] == expected, question
