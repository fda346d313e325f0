"""Builds a bundle's report.html, summary.csv, results.json and three charts from its leaderboard CSV and logs."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from deskbench.text import one_line
from evaluations.reports.locate import Sources, from_folder, from_table
from evaluations.reports.output import write_report
from evaluations.reports.results import read_results
from evaluations.reports.text import ReportError


def add_arguments(parser: ArgumentParser) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--run-dir", type=Path, metavar="DIR", help="a bundle's folder")
    where.add_argument("--csv", type=Path, metavar="FILE", help="a leaderboard CSV")
    parser.add_argument("--logs-dir", type=Path, metavar="DIR", help="the logs (default: those beside the CSV)")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--latest", action="store_true", help="the newest bundle in reports/ (the default)")
    which.add_argument("--timestamp", metavar="T", help="the bundle in reports/ with this timestamp")
    parser.add_argument("--output-dir", type=Path, metavar="DIR", help="where to write (default: beside the CSV)")
    parser.add_argument("--strict", action="store_true", help="fail, and write nothing, on any warning")


def report(options: Namespace) -> int:
    """Returns the exit code."""
    try:
        sources = _sources(options)
        results = read_results(sources)
        for warning in results.warnings:
            print(f"Warning: {one_line(warning)}", file=sys.stderr)
        if options.strict and results.warnings:
            raise ReportError("Nothing was written: --strict allows no warning.")
        folder = options.output_dir or sources.table.parent
        write_report(results, folder)
    except ReportError as error:
        print(f"Error: {one_line(str(error))}", file=sys.stderr)
        return 1
    for model in results.models:
        mean = "    -" if model.average.mean is None else f"{model.average.mean:.3f}"
        print(f"{mean}  {model.status:<9}  {model.name}")
    print(f"Wrote report.html, summary.csv, results.json and three charts to {one_line(str(folder))}")
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    parser = ArgumentParser(description=__doc__)
    add_arguments(parser)
    return report(parser.parse_args(arguments))


def _sources(options: Namespace) -> Sources:
    if options.csv is None:
        latest = options.latest or not (options.run_dir or options.timestamp)
        table = from_folder(options.run_dir or Path("reports"), options.timestamp, latest).table
    elif options.latest or options.timestamp:
        raise ReportError("--csv names the run already: leave out --latest and --timestamp.")
    else:
        table = options.csv
    return from_table(table, options.logs_dir)
