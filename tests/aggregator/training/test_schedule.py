from cdgrs_aggregator.training.schedule import Backoff, RefreshSchedule


def first_due(changes_at, urgent, after_seconds=3600):
    schedule = RefreshSchedule(after_seconds)
    return next(
        (now for now in range(5000) if schedule.is_due(now, changes_at(now), changes_at(now) > 0, urgent)),
        None,
    )


def test_nothing_is_due_without_a_change():
    assert first_due(lambda now: 0, urgent=False) is None


def test_a_small_change_is_taken_in_after_an_hour():
    assert first_due(lambda now: int(now >= 10), urgent=False) == 3610


def test_a_large_change_waits_for_the_import_to_end():
    assert first_due(lambda now: 50_000 * min(now, 200), urgent=True) == 205


def test_steady_writes_put_it_off_for_a_minute_at_most():
    assert first_due(lambda now: 100 * now, urgent=True) == 60


def test_the_pause_after_a_failure_doubles_up_to_a_limit_and_ends_with_a_success():
    backoff = Backoff(longest_seconds=30)
    for pause in (10, 20, 30, 30):
        backoff.note(100, failed=True)
        assert (backoff.is_over(99 + pause), backoff.is_over(100 + pause)) == (False, True)
    backoff.note(100, failed=False)
    assert backoff.is_over(100)
