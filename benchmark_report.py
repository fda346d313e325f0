"""Builds a bundle's summary and charts from its CSV and logs. The same as `deskbench report`."""

from evaluations.reports.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
