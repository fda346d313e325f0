"""Plays each classic task once with MODEL_NAME against the server at ENV_URL. See `python inference.py --help`."""

from deskbench.inference import main

if __name__ == "__main__":
    raise SystemExit(main())
