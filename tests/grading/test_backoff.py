from grading.calls import RateLimitBackoff


def test_a_rate_limit_pauses_new_calls_and_they_resume_gradually():
    backoff = RateLimitBackoff()
    assert backoff.room(128, now=0) == 128
    backoff.refused(5, now=10)
    assert backoff.room(128, now=14.9) == 0
    assert backoff.room(128, now=15) == 1
    for _ in range(45):
        backoff.answered()
    assert backoff.room(128, now=16) == 5
    assert backoff.room(2, now=16) == 2


def test_one_long_retry_after_does_not_stop_the_judge_for_long():
    backoff = RateLimitBackoff()
    backoff.refused(3000, now=0)
    assert backoff.room(128, now=60) == 1
