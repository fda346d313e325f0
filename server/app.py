"""The app where OpenEnv's tools look for it: `uvicorn server.app:app --port 8000`."""

import uvicorn

from deskbench_config.asgi import application as app


def main() -> None:
    uvicorn.run(app, port=8000)


if __name__ == "__main__":
    main()
