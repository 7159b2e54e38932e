import pytest

from cdgrs.errors import CdgrsError
from cdgrs.hours import is_hours, parse_moment, timetable_of
from cdgrs.hours.parsing import read_schedule
from tests.hours import is_open

BERLIN, DELHI, HANOI = (52.52, 13.405), (28.61, 77.21), (21.03, 105.85)


def open_at(hours, text, zone="", position=None):
    return is_open(timetable_of(hours, zone, position), parse_moment(text, "open_at"))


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
        ('Mo 10:00-12:00 "not 20:00-02:00"', "Tuesday 01:00", False),
    ],
)
def test_a_night_belongs_to_the_day_on_which_it_begins(hours, moment, expected):
    assert open_at(hours, moment) is expected


@pytest.mark.parametrize(
    ("hours", "moment", "expected"),
    [
        ("Mo 9:00-1:00,2:00-6:00", "Monday 20:00", None),
        ("Mo 18:00-23:00,1:00-3:00", "Wednesday 20:00", False),
        ('"summer": 10:00-18:00', "Monday 12:00", None),
        ("Mo 18:00+", "Monday 17:59", False),
        ("Mo 18:00+", "Monday 18:30", True),
        ("Mo 18:00+", "Tuesday 01:00", None),
        ("Mo 10:00-16:00+", "Monday 15:00", True),
        ("Mo 10:00-16:00+", "Monday 16:00", None),
        ("Mo 10:00-16:00/90", "Monday 10:45", None),
        ('"by appointment"', "Monday 12:00", None),
        ("sunrise-sunset", "Monday 06:30", None),
        ("24/7; sunset-sunrise off", "Monday 03:00", None),
        ("Mo 09:00-17:00; Su 10:00-sunset", "Monday 12:00", True),
        ("Su 10:00-sunset", "Sunday 09:00", False),
        ("Mo 09:00-17:00; SH off", "Monday 12:00", None),
        ("Mo 09:00-17:00; SH off", "Monday 18:00", False),
        ("Mo-Fr 9:00-5:00", "Tuesday 12:00", True),
        ("Mo-Fr 9:00-5:00", "Tuesday 03:00", None),
        ("Sat 12am - 11pm", "Saturday 03:00", None),
        ("open daily", "Monday 03:00", None),
        ("", "Monday 12:00", None),
    ],
)
def test_only_what_the_hours_leave_in_doubt_is_unknown(hours, moment, expected):
    assert open_at(hours, moment) is expected


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("08:00–17:00", "08:00-17:00"),
        ("Mo - Fr 08:00 - 17:00;", "Mo-Fr 08:00-17:00"),
        ("Fr11:00-24:00;;Sa:\u00a0１２：００—14.30", "Fr 11:00-24:00; Sa 12:00-14:30"),
        ("Mo-Fr 08:00-19:00 Sa 9-19\nSu 1200-1800", "Mo-Fr 08:00-19:00; Sa 09:00-19:00; Su 12:00-18:00"),
        ("Mo-Fr 8:00-9:00,Sa 10h-12h30", "Mo-Fr 08:00-09:00, Sa 10:00-12:30"),
        ("Su-Th 15-00; Fr-Sa 15-02", "Su-Th 15:00-24:00; Fr-Sa 15:00-02:00"),
        ("Monday to Friday, 11am to 2 p.m. & 5-10pm", "Mo-Fr 11:00-14:00,17:00-22:00"),
        ("12noon – 12midnight (Mon, Wed-Thu), Closed (Tue)", "Mo,We-Th 12:00-24:00, Tu off"),
        ("Open daily 6pm-2am, closed Sundays", "Mo-Su 18:00-02:00, Su off"),
        ("10:00-22:00 (closed Mon)", "10:00-22:00; Mo off"),
        ("Mo-Fr\n10am-6pm\nSa:\r\n10-14", "Mo-Fr 10:00-18:00; Sa 10:00-14:00"),
        ("Fr 1900-2300", "Fr 19:00-23:00"),
        ("Mo 10:00-14:00/16:00-20:00", "Mo 10:00-14:00,16:00-20:00"),
        ("10:00-18:00 Mo-Fr", "Mo-Fr 10:00-18:00"),
        ("Weekends: Open 24 hours", "Sa-Su 00:00-24:00"),
        ("Mo-Fr 16:00-, Sa 14:00-late", "Mo-Fr 16:00+, Sa 14:00+"),
        ("Mo 09:30 - 15:00. Lunch Mo 11:00 - 13:30", "Mo 09:30-15:00, Mo 11:00-13:30"),
    ],
)
def test_hours_as_people_type_them_are_read_as_meant(typed, meant):
    assert read_schedule(typed).rules == read_schedule(meant).rules


@pytest.mark.parametrize(
    "text",
    [
        *("Seasonal, only summer time", "Mo-Fr 09:00-17:00 except in winter", "9 to 5", "12", ";", "lunch"),
        *("Mo-Fr 10-18 Sa", "Mo 10-18; Sa:", "Mo 10 00-18 00", "Sa 1-5", "12/24 off"),
        *("Mo-Fr 9-17, closed 12:00-13:00", "Mo-Fr 9-17; Mo closed 12:00-13:00", "9-17 (closed 12 to 13)"),
        *(
            "Mo 25:00-26:00",
            "Mo 10:00-49:00",
            "Mo 10:61-12:00",
            "Jan 45",
            "Mo 1930-2030",
            "9-17 Mo-Fr, Sa 10-14",
        ),
    ],
)
def test_text_that_is_not_understood_whole_is_no_schedule(text):
    assert not is_hours(text)


@pytest.mark.parametrize(
    ("days", "inside", "outside"),
    [
        ("Dec 24,31", "2027-12-31", "2027-12-25"),
        ("Dec 24-Jan 02", "2027-01-02", "2027-01-03"),
        ("2027 Jul 1 - 2027 Aug 8 Sa", "2027-08-07", "2027-08-06"),
        ("Jan, Jun-Aug: Mo", "2027-01-04", "2027-01-05"),
        ("Dec 24, Su", "2027-01-03", "2027-01-04"),
        ("Mar Su[-1]-Oct Su[-1]", "2027-03-28", "2027-03-27"),
        ("Sa[1,3],Mo", "2027-01-16", "2027-01-09"),
        ("week 02-52/2 Mo", "2027-01-11", "2027-01-04"),
        ("easter -2 days", "2027-03-26", "2027-03-28"),
        ("PH -1 day", "2027-12-24", "2027-12-23"),
        ("PH Su", "2027-12-26", "2027-12-25"),
        ("Su,PH", "2027-12-25", "2027-12-24"),
    ],
)
def test_a_rule_is_for_the_dates_that_it_names(days, inside, outside):
    assert open_at(f"{days} 10:00-14:00", f"{inside}T12:00", position=BERLIN) is True
    assert open_at(f"{days} 10:00-14:00", f"{outside}T12:00", position=BERLIN) is False


@pytest.mark.parametrize(
    ("zone", "position", "day", "expected"),
    [
        ("UTC", BERLIN, "2027-10-03", False),
        ("Europe/Berlin", None, "2027-05-27", None),  # Corpus Christi is kept in some states.
        ("Asia/Calcutta", None, "2027-01-26", False),
        ("", HANOI, "2027-09-02", False),
        ("Asia/Bangkok", None, "2027-09-02", True),
        ("UTC", None, "2027-02-02", None),
    ],
)
def test_holidays_are_those_of_the_country_of_the_place(zone, position, day, expected):
    assert open_at("10:00-22:00; PH off", f"{day}T12:00", zone, position) is expected


def test_an_instant_is_read_in_the_zone_of_the_place():
    assert open_at("09:00-17:00", "2027-01-08T03:45:00Z", position=DELHI) is True
    assert open_at("09:00-17:00", "2027-01-08T03:15:00Z", position=DELHI) is False
    assert open_at("09:00-17:00", "2027-01-08T03:45:00Z", "Europe/Paris", DELHI) is False
    assert open_at("09:00-17:00", "2027-01-08T03:45:00Z") is None


@pytest.mark.parametrize("text", ["", "Friday", "F 10:00", "Friday 24:00", "2027-01-08", "0001-01-01T00:00Z"])
def test_a_text_that_is_not_a_moment_is_refused(text):
    with pytest.raises(CdgrsError, match=r"^open_at: "):
        parse_moment(text, "open_at")
