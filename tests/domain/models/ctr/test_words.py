import unicodedata

import numpy as np
import pytest

from cdgrs_domain.models.ctr import Corpus
from cdgrs_domain.models.ctr.settings import SETTINGS
from cdgrs_domain.models.ctr.tokens import tokenise


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Joe's wood-fired PIZZA|bar", ["joe", "wood", "fired", "pizza", "bar"]),
        ("Joe’s wood-fired PIZZA|bar 🍕", ["joe", "wood", "fired", "pizza", "bar"]),
        (unicodedata.normalize("NFD", "Crème brûlée"), ["crème", "brûlée"]),
        ("स्वादिष्ट शाकाहारी भोजन।", ["स्वादिष्ट", "शाकाहारी", "भोजन"]),
        ("Русская кухня", ["русская", "кухня"]),
        ("北京烤鸭，面", ["北京", "京烤", "烤鸭", "面"]),
        ("ﾗｰﾒﾝＢＡＲ", ["ラー", "ーメ", "メン", "bar"]),
        ("ต้มยำ", ["ต้ม", "มยํ", "ยํา"]),
        (" …! ", []),
    ],
)
def test_any_script_is_split_into_words(text, words):
    assert tokenise(text) == words


@pytest.mark.parametrize(
    ("one", "other"),
    [("Café", "CAFE"), ("Straße", "strasse"), ("İskender", "iskender"), ("καφές", "ΚΑΦΕΣ"), ("مَطْعَم", "مطعم")],
)
def test_spellings_of_a_word_meet(one, other):
    corpus = Corpus([one, one, other])
    assert corpus.vocabulary.words == (one.lower(),)
    assert corpus.vocabulary.count(other)[0].tolist() == [0]


def test_vowel_marks_tell_words_apart():
    assert len(Corpus(["दाल", "दिल", "दल"]).vocabulary.words) == 3


def test_words_in_nearly_every_text_or_in_only_one_of_many_are_dropped():
    corpus = Corpus([f"und kind{item % 2} name{item}" for item in range(600)])
    assert set(corpus.vocabulary.words) == {"kind0", "kind1"}


def test_the_vocabulary_is_bounded(monkeypatch):
    monkeypatch.setattr("cdgrs_domain.models.ctr.words.SETTINGS", SETTINGS._replace(most_words=2))
    assert Corpus(["aa bb cc", "bb cc dd", "cc"]).vocabulary.words == ("cc", "bb")


def test_tfidf_has_log_counts_and_unit_length():
    corpus = Corpus(["tea tea tea cake", "tea", ""])
    expected = np.array([1 + np.log(3), 1 + np.log(2)])
    np.testing.assert_allclose(
        corpus.tfidf.toarray(), [expected / np.linalg.norm(expected), [1, 0], [0, 0]], rtol=1e-6
    )
