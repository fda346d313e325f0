"""Refusing play from another site's page. A browser names that site in `Origin`; other clients send none."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http.request import split_domain_port, validate_host


def is_foreign(origin: str | None, host: str) -> bool:
    if origin is None:
        return False
    try:
        is_same = urlsplit(origin).netloc.lower() == host.lower()
    except ValueError:
        return True
    # A site that points its own name at this server matches its own `Host`.
    return not (is_same and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS))
