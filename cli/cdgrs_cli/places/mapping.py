"""The rules that sort a feature into domains and give it tags. mapping.toml explains them."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from cdgrs import limits
from cdgrs.checks import quote
from cdgrs.errors import invalid

DEFAULT_MAPPING = Path(__file__).with_name("mapping.toml")

_SECTIONS = ("domains", "tags", "leave_out", "words", "implies")
_TEST = re.compile(r"([^\s=]+)=(\S+)")

Tags = dict[str, str]
"""A feature's keys and values, as OpenStreetMap has them."""


class _Test(NamedTuple):
    keys: tuple[str, ...]
    pattern: re.Pattern[str]

    def matches(self, tags: Tags) -> list[str]:
        """Return the values that pass, or the part of each that `*` matched."""
        found = (
            self.pattern.fullmatch(one) for key in self.keys if key in tags for one in _values(tags[key])
        )
        return [match[match.lastindex or 0] for match in found if match]


class _Rule(NamedTuple):
    """`gives` is None for a rule that keeps a feature out."""

    tests: tuple[_Test, ...]
    gives: tuple[str, ...] | None

    def matches(self, tags: Tags) -> list[str]:
        values = self.tests[0].matches(tags)
        return values if values and all(test.matches(tags) for test in self.tests[1:]) else []


@dataclass(frozen=True)
class Mapping:
    domains: dict[str, list[_Rule]]
    tags: list[_Rule]
    leave_out: list[tuple[str, _Rule]]
    words: dict[str, tuple[str, ...]]
    implies: dict[str, tuple[str, ...]]

    @property
    def keys(self) -> list[str]:
        """The keys that say what kind of place a feature is."""
        rules = (rule for rules in self.domains.values() for rule in rules if rule.gives is not None)
        return list(dict.fromkeys(key for rule in rules for key in rule.tests[0].keys))

    @property
    def fixed_tags(self) -> set[str]:
        """The tags that rules for every domain spell out, such as diets: all but the cuisines."""
        return {tag for rule in self.tags for tag in rule.gives or ()}

    def taking_all(self, domain: str) -> "Mapping":
        """Return a mapping that puts every named feature in one domain."""
        return replace(self, domains={domain: _rules(domain, {"name=*": []})})

    def sort(self, tags: Tags) -> dict[str, list[str]]:
        """Return the domains that a feature belongs in, with its tags in each. Its kind comes first."""
        found = {}
        for domain, rules in self.domains.items():
            held = [rule for rule in _with_key(rules, tags) if rule.matches(tags)]
            if held and all(rule.gives is not None for rule in held):
                found[domain] = self._with_implied(self._given([*held, *_with_key(self.tags, tags)], tags))
        return found

    def reason_to_leave_out(self, tags: Tags) -> str | None:
        return next((reason for reason, rule in self.leave_out if rule.matches(tags)), None)

    def _given(self, rules: list[_Rule], tags: Tags) -> Iterator[str]:
        for rule in rules:
            for value in rule.matches(tags):
                for template in rule.gives or ():
                    words = self.words.get(value, (value.replace("_", " "),)) if "*" in template else ("*",)
                    yield from (template.replace("*", word).strip() for word in words if word)

    def _with_implied(self, given: Iterable[str]) -> list[str]:
        tags = list(dict.fromkeys(given))
        for tag in tags:  # What is appended has its turn too.
            tags += [implied for implied in self.implies.get(tag, ()) if implied not in tags]
        return [tag for tag in tags if 0 < len(tag) <= limits.TAG_CHARACTERS and tag.isprintable()]


def read_mapping(path: Path | None) -> Mapping:
    """Read a user's mapping, or the default one."""
    path = path or DEFAULT_MAPPING
    try:
        sections = tomllib.loads(path.read_text("utf-8-sig"))
        if unknown := [name for name in sections if name not in _SECTIONS]:
            raise ValueError(f"{quote(unknown[0])} is none of the sections {', '.join(_SECTIONS)}")
        domains, tags, leave_out, words, implies = (
            _table(name, sections.get(name, {})) for name in _SECTIONS
        )
        mapping = Mapping(
            {name: _rules(f"domains.{name}", rules) for name, rules in domains.items()},
            _rules("tags", tags),
            [
                (why, _Rule(_tests(one), ()))
                for why, listed in leave_out.items()
                for one in _texts(why, listed)
            ],
            {_plain(value): _texts(value, called) for value, called in words.items()},
            {tag: _texts(tag, implied) for tag, implied in implies.items()},
        )
        if not mapping.keys:
            raise ValueError(
                'it needs a section such as [domains.hotels], with a rule: "tourism=hotel" = "*"'
            )
    except ValueError as error:
        raise invalid(str(path), str(error)) from None
    return mapping


def _with_key(rules: list[_Rule], tags: Tags) -> list[_Rule]:
    """Return the few rules that are worth testing."""
    lacks = tags.keys().isdisjoint
    return [rule for rule in rules if not lacks(rule.tests[0].keys)]


def _rules(section: str, rules: Any) -> list[_Rule]:
    return [
        _Rule(_tests(condition), None if gives is False else _texts(condition, gives))
        for condition, gives in _table(section, rules).items()
    ]


def _tests(condition: str) -> tuple[_Test, ...]:
    tests = []
    for part in condition.split() or [""]:
        if not (test := _TEST.fullmatch(part)):
            raise ValueError(f"{quote(condition)} is no condition such as amenity=cafe|bar")
        values = (re.escape(_plain(value)).replace(r"\*", "(.*)") for value in test[2].split("|"))
        tests.append(_Test(tuple(test[1].split("|")), re.compile("|".join(values))))
    return tuple(tests)


def _table(name: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{name} must be a section, as in [{name}]")
    return value


def _texts(key: str, value: Any) -> tuple[str, ...]:
    texts = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError(f"{quote(key)} must be given a text in quotes, or a list of them")
    return tuple(texts)


@lru_cache(maxsize=2**12)
def _values(text: str) -> tuple[str, ...]:
    """Split a list such as `pizza; Middle Eastern`."""
    return tuple(value for part in re.split("[;,]", text) if (value := _plain(part)))


def _plain(value: str) -> str:
    return "_".join(value.lower().replace("_", " ").split()) if "*" not in value else value.lower()
