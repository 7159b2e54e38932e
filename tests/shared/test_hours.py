import random
from datetime import datetime, timedelta

import pytest

from cdgrs.errors import CdgrsError
from cdgrs.hours import is_hours, is_open, parse_moment, zone_of

DAYS = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"]


def open_at(hours, text, zone=None):
    return is_open(hours, zone, parse_moment(text, "open_at"))


@pytest.mark.parametrize(
    ("hours", "moment", "expected"),
    [
        ("Fr 18:00-02:00; Sa 12:00-23:00", "Saturday 01:00", True),
        ("Fr 18:00-02:00; Sa 12:00-23:00", "Saturday 02:00", False),
        ("Fr 18:00-02:00; Sa 12:00-23:00", "Friday 01:00", False),
        ("Fr 18:00-26:00; Sa off", "2027-01-09T01:59", True),
        ("Mo-Su 18:00-02:00; Fr off", "sat 1:00", False),
        ("Mo-Su 18:00-02:00; Fr off", "Fr 01:00", True),
        ("Fr; Sa 18:00-02:00", "Saturday 01:00", False),
        ("24/7", "Sunday 23:59", True),
        ("Mo 18:00+", "Monday 23:00", True),
        ('Mo 10:00-12:00 "not 20:00-02:00"', "Tuesday 01:00", False),
        ("Fr 18:00-02:00 unknown", "Saturday 01:00", None),
        ('"by appointment"', "Monday 12:00", None),
        ('Mo 10:00-12:00; Su "call us"', "Sunday 12:00", None),
        ("sunrise-sunset", "Monday 06:30", None),
        ("", "Monday 12:00", None),
    ],
)
def test_a_night_belongs_to_the_day_on_which_it_begins(hours, moment, expected):
    assert open_at(hours, moment) is expected


def test_an_instant_is_read_in_the_zone_of_the_place():
    delhi = zone_of("", 28.61, 77.21)
    assert open_at("09:00-17:00", "2027-01-08T03:45:00Z", delhi) is True
    assert open_at("09:00-17:00", "2027-01-08T03:15:00Z", delhi) is False
    assert open_at("09:00-17:00", "2027-01-08T03:45:00Z", zone_of("Europe/Paris", 28.61, 77.21)) is False
    assert open_at("09:00-17:00", "2027-01-08T03:45:00Z", zone_of("", None, None)) is None


@pytest.mark.parametrize("text", ["", "Friday", "F 10:00", "Friday 24:00", "2027-01-08", "0001-01-01T00:00Z"])
def test_a_text_that_is_not_a_moment_is_refused(text):
    with pytest.raises(CdgrsError, match=r"^open_at: "):
        parse_moment(text, "open_at")


def test_random_weeks_agree_with_a_table_of_minutes():
    rng, monday = random.Random(0), datetime(2027, 1, 4)
    for _ in range(200):
        rules, spans_of = [], {}
        for _ in range(rng.randint(1, 4)):
            days = sorted(rng.sample(range(7), rng.randint(1, 7)))
            spans = [(rng.randrange(24), rng.randrange(25)) for _ in range(rng.randint(0, 2))]
            times = ",".join(f"{start:02}:00-{end:02}:00" for start, end in spans)
            rules.append(f"{','.join(DAYS[day] for day in days)} {times or 'off'}")
            spans_of |= dict.fromkeys(days, spans)
        hours = "; ".join(rules)
        table = {
            (24 * day + hour) % 168
            for day, spans in spans_of.items()
            for start, end in spans
            for hour in range(start, end if end > start else end + 24)
        }
        assert is_hours(hours)
        for hour in rng.sample(range(168), 30):
            when = monday + timedelta(hours=hour, minutes=rng.choice([0, 30, 59]))
            assert open_at(hours, when.isoformat()) is (hour in table), (hours, when)
