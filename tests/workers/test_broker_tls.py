import subprocess

import pytest

from tests.support.programs import Missing, find_program, free_port

CONNECT = """
import os
from workers.app import app
for url in os.environ["URLS"].split():
    try:
        app.connection_for_write(url).ensure_connection(max_retries=0)
        print("connected")
    except Exception as error:
        print("refused" if "CERTIFICATE_VERIFY_FAILED" in str(error) else error)
"""


def test_a_redis_certificate_is_checked_unless_the_url_says_not_to(make_site, redis_server, tmp_path):
    try:
        openssl = find_program("openssl", "openssl")
    except Missing as missing:
        pytest.skip(str(missing))
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    command = [openssl, "req", "-x509", "-nodes", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
    command += ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    tls = ["tls-cert-file", str(certificate), "tls-key-file", str(key), "tls-auth-clients", "no", "tls-port", port]
    redis_server.client.execute_command("CONFIG", "SET", *tls)
    url, trusted = f"rediss://127.0.0.1:{port}/0", f"?ssl_ca_certs={certificate}"
    urls = [url, url + trusted, url.replace("127.0.0.1", "localhost") + trusted, f"{url}?ssl_cert_reqs=none"]
    result = make_site().run("shell", "-v0", "-c", CONNECT, CELERY_BROKER_URL=url, URLS=" ".join(urls))
    assert result.stdout.split() == ["refused", "connected", "refused", "connected"]
