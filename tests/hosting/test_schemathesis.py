import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_no_generated_request_gets_a_server_error(site, tmp_path):
    server, key = site.serve(), site.create_key("op", staff=True)
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
    command += ["--checks=not_a_server_error,response_schema_conformance", "--max-examples=15", "--seed=1"]
    command += ["--phases=coverage,fuzzing", "--suppress-health-check=all", f"--header=Authorization: Bearer {key}"]
    command += ["--request-timeout=240"]  # It asks for the largest run, whose 100,000 cases are drawn in the request.
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + server.output()
    assert "Traceback" not in server.output()
