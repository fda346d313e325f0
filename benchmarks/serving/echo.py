"""The floor: Deskbench's own uvicorn and socket, with an app that sends each message straight back."""

import argparse
import os
from collections.abc import Mapping
from typing import Any

import django


async def echo(scope: Mapping[str, Any], receive: Any, send: Any) -> None:
    await receive()
    if scope["type"] == "http":
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body"})
        return
    await send({"type": "websocket.accept"})
    while (event := await receive())["type"] == "websocket.receive":
        await send({"type": "websocket.send", "text": event["text"]})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, required=True)
    parser.add_argument("serve", choices=["serve"])
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "deskbench_config.settings"
    django.setup()
    from deskbench_config import serving

    serving.tune_process()
    serving.make_server(echo).run([serving.listen("127.0.0.1", options.port)])


if __name__ == "__main__":
    main()
