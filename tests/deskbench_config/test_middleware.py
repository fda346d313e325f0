import pytest
from django.db import connection

from deskbench_config.middleware import RefuseImpossibleIds


def test_only_an_overflow_in_the_database_is_blamed_on_the_request(db, rf):
    middleware = RefuseImpossibleIds(lambda request: None)
    with pytest.raises(OverflowError) as in_a_query, connection.cursor() as cursor:
        cursor.execute("SELECT %s", [2**64])
    with pytest.raises(OverflowError) as elsewhere:
        raise OverflowError(str(in_a_query.value))
    assert middleware.process_exception(rf.get("/"), in_a_query.value).status_code == 422
    assert middleware.process_exception(rf.get("/"), elsewhere.value) is None
