import logging

from django.db import InterfaceError, OperationalError

from workers.outages import Outage


def test_a_fault_that_follows_a_database_error_is_logged_once_with_its_traceback(caplog):
    outage = Outage(logging.getLogger(__name__), "Sweeping")
    for error in (OperationalError("away"), InterfaceError("closed"), KeyError("bug"), KeyError("bug"), TypeError("2")):
        with outage.watching():
            raise error
    logged = [(record.getMessage().rpartition(" ")[2], bool(record.exc_info)) for record in caplog.records]
    assert logged == [("away", False), ("'bug'", True), ("2", True)]


def test_a_second_outage_is_logged_too(caplog):
    outage = Outage(logging.getLogger(__name__), "Sweeping")
    for fails in (True, False, True):
        with outage.watching():
            if fails:
                raise OperationalError("away")
        assert outage.failing == fails
    assert caplog.text.count("away") == 2
