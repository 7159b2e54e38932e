"""Generated hours, and a slow evaluator that paints a calendar as OpenStreetMap's specification says."""

from datetime import date, timedelta

NAMES = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"]
STATES = {"": True, "open": True, 'open "x"': True, "off": False, 'closed "x; y"': False}
STATES |= {"unknown": None, '"closed, 10:00-12:00"': None}


def late_in(year, month):
    """Return the dates that generated hours speak of. The month must have 31 days."""
    return [date(year, month, 21) + timedelta(n) for n in range(11)]


def random_days(rng, month):
    """Return a selector, and its meaning as a function of a date and the holidays."""
    first, last = rng.sample(range(7), 2)
    run = {day % 7 for day in range(first, last + 7 * (last < first) + 1)}
    low, high = sorted(rng.sample(range(21, 31), 2))
    a, b, comma = NAMES[first], NAMES[last], rng.choice([",", ", "])
    return rng.choice(
        [
            ("", lambda day, _: True),
            (f"{a}-{b}", lambda day, _: day.weekday() in run),
            (f"{a}-{b}", lambda day, _: day.weekday() in run),
            (f"{a}{comma}{b}", lambda day, _: day.weekday() in (first, last)),
            ("PH", lambda day, holidays: day in holidays),
            (f"{a}{comma}PH", lambda day, holidays: day.weekday() == first or day in holidays),
            (f"{month} {low}{comma}{month} {high}", lambda day, _: day.day in (low, high)),
            (f"{month} {low}-{high} {a}-{b}", lambda day, _: low <= day.day <= high and day.weekday() in run),
            (f"{a}[-1]", lambda day, _: day.weekday() == first and day.day > 24),
        ]
    )


def random_hours(rng, month):
    text, rules, joints = "", [], [""]
    for _ in range(rng.randint(1, 5)):
        days, selects = random_days(rng, month)
        spans = [(rng.randrange(24), rng.randrange(25)) for _ in range(rng.choice([0, 1, 1, 1, 2]))]
        state = rng.choice([""] * 5 + list(STATES))
        joint = rng.choice([each for each in joints if days or each != ", "])  # Times would extend a list.
        times = ",".join(f"{start:02}:00-{end:02}:00" for start, end in spans)
        text += joint + (" ".join(filter(None, [days, times, state])) or "24/7")
        hours = {hour for start, end in spans for hour in range(start, end if end > start else end + 24)}
        rules.append((joint.strip(), selects, hours, STATES[state]))
        joints = ["; ", "; ", " || "] + [", "] * bool(days and (spans or state))
    return text, rules


def painted(rules, dates, holidays):
    """Return the state of each hour of the dates. A cell holds the state that each day has given it."""
    cells = [{} for _ in range(24 * (len(dates) + 1))]
    if all(state is False for *_, state in rules):  # They do not say when it is open, so that is unknown.
        rules = [("", lambda day, _: True, set(), None), *rules]
    for joint, selects, hours, state in rules:
        for n in [n for n, day in enumerate(dates) if selects(day, holidays)]:
            if joint != "||" and (not hours if state is False else joint != ","):
                for cell in cells[24 * n : 24 * n + 48]:
                    cell.pop(n, None)
            for cell in [cells[24 * n + hour] for hour in hours or range(24)]:
                if joint == "||" and cell:
                    continue
                if hours and not state:
                    cell.clear()
                cell[n] = state
    return [True if True in cell.values() else None if None in cell.values() else False for cell in cells]
