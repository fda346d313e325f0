"""`report.html`: one file with no script, which loads nothing else."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from evaluations.reports import page_faults
from evaluations.reports.details import Contender, Details, Pair
from evaluations.reports.markup import Content, amount, facts, long_table, spaced, table, tag
from evaluations.reports.results import ModelResult, Results

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_NOTHING = "–"
_ROOMY_COLUMNS = 7


def render_page(results: Results) -> str:
    details = results.details
    sections = {
        "Ranking": _ranking(results),
        "Paired differences": _differences(details),
        "Cost": _costs(details.contenders),
        "Beside the score": _figures(details.contenders),
        "Score by task": _by_task(results),
        **{f"Score by {spaced(name)}": _by_tag(name, details.contenders) for name in _tag_names(details.contenders)},
        "Commonest faults": page_faults.commonest(details) if details.contenders else (),
        "Each contender": page_faults.each_contender(details),
        "Warnings": (tag("p.bad", warning) for warning in results.warnings),
    }
    filled = {title: content for title, parts in sections.items() if (content := list(parts))}
    links = (tag("a", title, href=f"#part-{number}") for number, title in enumerate(filled))
    body = tag(
        "body",
        tag(
            "header", tag("p.note", _dated(results)), tag("h1", _headline(results)), *_lead(results), tag("nav", *links)
        ),
        *(tag("section", tag("h2", title), *filled[title], id=f"part-{number}") for number, title in enumerate(filled)),
    )
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", _dated(results)),
        tag("style", files("evaluations.reports").joinpath("page.css").read_text(encoding="utf-8")),
    )
    return f"<!doctype html>\n{tostring(tag('html', head, body, lang='en'), encoding='unicode', method='html')}\n"


def _dated(results: Results) -> str:
    with suppress(ValueError):
        return f"Deskbench evaluation, {datetime.strptime(results.timestamp or '', '%Y%m%d_%H%M%S'):%d %B %Y, %H:%M}"
    return "Deskbench evaluation"


def _headline(results: Results) -> str:
    best = results.models[0]
    if best.average.mean is None:
        return "Nothing was scored"
    if len(results.models) == 1:
        return f"{best.name} scores {best.average.mean:.3f}"
    if (tied := sum(model.average.mean == best.average.mean for model in results.models)) > 1:
        return f"{tied} of {len(results.models)} contenders share the highest score, {best.average.mean:.3f}"
    return f"{best.name} has the highest score of {len(results.models)} contenders, {best.average.mean:.3f}"


def _lead(results: Results) -> Iterator[Content]:
    best, details = results.models[0], results.details
    sentences = ["A score runs from 0 to 1, where 1 means that every case was handled without a fault."]
    if against_best := [pair for pair in details.pairs if pair.second == best.name]:
        close = [pair.first for pair in against_best if pair.ci95[1] >= 0]
        if not close:
            sentences.append("Its lead is larger than the choice of cases would explain.")
        else:
            others = ", ".join(close) if len(close) <= 3 else f"{len(close)} others"
            sentences.append(f"These cases cannot tell {best.name} apart from {others}.")
    if best.status != "Completed" and best.average.mean is not None:
        sentences.append(f"{best.name} was not scored on every case, so its figure is less sure.")
    if not details.contenders:
        sentences.append("This bundle holds no costs, paired differences or faults.")
    yield tag("p.lead", " ".join(sentences))
    if details.settings:
        yield facts(details.settings)


def _span(ci95: Sequence[float] | None, form: str = ".3f") -> str:
    return _NOTHING if ci95 is None else f"{ci95[0]:{form}} to {ci95[1]:{form}}"


def _plot(mean: float, ci95: Sequence[float] | None, low: float = 0.0, high: float = 1.0) -> Element:
    """A dot at the mean, on a bar that covers the interval."""

    def at(value: float) -> float:
        return (value - low) / (high - low)

    bar = tag("i", style=f"left:{at(ci95[0]):.2%};width:{at(ci95[1]) - at(ci95[0]):.2%}") if ci95 else None
    return tag("span.plot.signed" if low else "span.plot", bar, tag("b", style=f"left:{at(mean):.2%}"))


def _ranking(results: Results) -> Iterator[Content]:
    contenders = {contender.name: contender for contender in results.details.contenders}

    def row(model: ModelResult) -> list[Content]:
        mean, ci95, contender = model.average.mean, model.average.ci95, contenders.get(model.name)
        place = "" if mean is None else str(1 + sum((other.average.mean or 0) > mean for other in results.models))
        status = tag("small.bad", model.status.lower()) if model.status != "Completed" else None
        scored = f"{model.episodes:,}" if model.log else _NOTHING
        if contender and contender.attempts != model.episodes:
            scored += f" of {contender.attempts:,}"
        perfect = f"{contender.perfect:.0%}" if contender and contender.perfect is not None else _NOTHING
        return [
            tag("span.ranked", tag("span.place", place), tag("span", model.name, status)),
            tag("em.note", "nothing scored") if mean is None else _plot(mean, ci95),
            _NOTHING if mean is None else tag("strong", f"{mean:.3f}"),
            _span(ci95),
            *([perfect] if contenders else []),
            scored,
        ]

    headers = ["Contender", "0 to 1", "Score", "95% interval", *(["Perfect"] if contenders else []), "Attempts"]
    yield tag("p.note", "The dot is the mean of the tasks. The bar shows how far it could move on other cases.")
    yield table(headers, map(row, results.models), "plotted.stacked")


def _differences(details: Details) -> Iterator[Content]:
    if not details.pairs:
        return
    best = details.contenders[0].name
    reach = max(abs(end) for pair in details.pairs for end in pair.ci95) or 1.0

    def rows(pairs: list[Pair], named: bool) -> Element:
        cells = (
            [
                tag("span", pair.first, tag("small", f"against {pair.second}") if named else None),
                _plot(pair.difference, pair.ci95, -reach, reach),
                tag("strong", f"{pair.difference:+.3f}"),
                _span(pair.ci95, "+.3f"),
                f"{pair.cases:,}",
                "lower" if pair.ci95[1] < 0 else "higher" if pair.ci95[0] > 0 else "too close",
            ]
            for pair in pairs
        )
        headers = ["Contender", f"{-reach:+.2f} to {reach:+.2f}", "Difference", "95% interval", "Cases", "Verdict"]
        return long_table(headers, cells, "plotted.stacked")

    note = "on the cases that both were scored on. An interval that includes 0 is too close to call."
    if against_best := [pair for pair in details.pairs if pair.second == best]:
        yield tag("p.note", f"Each contender's score minus that of {best}, {note}")
        yield rows(against_best, named=False)
    if neighbours := [pair for pair in details.pairs if pair.second != best]:
        yield tag("details", tag("summary", "Each of the rest against the one above it"), rows(neighbours, named=True))


def _costs(contenders: list[Contender]) -> Iterator[Content]:
    def row(contender: Contender) -> list[Content]:
        scored, cost, tokens = sum(contender.scored.values()), contender.cost, contender.tokens
        return [
            contender.name,
            "no price" if cost is None and tokens else "unknown" if cost is None else _money(cost),
            _money(1000 * cost / scored) if cost is not None and scored else _NOTHING,
            f"{tokens:,}" if tokens else _NOTHING,
            f"{tokens / scored:,.0f}" if tokens and scored else _NOTHING,
        ]

    if paying := [contender for contender in contenders if contender.tokens or "model" in contender.settings]:
        yield tag("p.note", "The cost of this run and of 1,000 attempts, in the currency of the prices given.")
        headers = ["Contender", "This run", "Per 1,000", "Tokens", "Per attempt"]
        yield long_table(headers, map(row, paying), "figures.stacked")


def _money(value: float) -> str:
    return f"{value:,.2f}" if value >= 1 else f"{value:.4f}"


def _figures(contenders: list[Contender]) -> Iterator[Content]:
    def cell(contender: Contender, name: str) -> Content:
        if figure := contender.figures.get(name):
            return tag("span", tag("strong", amount(figure.mean)), tag("small", f"{amount(figure.total)} in all"))
        return _NOTHING

    if names := list(dict.fromkeys(name for contender in contenders for name in contender.figures)):
        yield tag("p.note", "Amounts that the grades report: the mean for one attempt, and the total.")
        rows = ([contender.name, *(cell(contender, name) for name in names)] for contender in contenders)
        yield long_table(["Contender", *(spaced(name).capitalize() for name in names)], rows, "figures.stacked")


def _shaded(mean: float | None, ci95: Sequence[float] | None, attempts: int | None = None) -> Content:
    if mean is None:
        return _NOTHING
    notes = [_span(ci95, ".2f") if ci95 else "", f"n = {attempts:,}" if attempts else ""]
    return tag(
        "span.shaded", f"{mean:.2f}", *(tag("small", note) for note in notes if note), style=f"--score:{mean:.3f}"
    )


def _by_task(results: Results) -> Iterator[Content]:
    if len(results.tasks) > 1:
        rows = (
            [model.name, *(_shaded(task.mean, task.ci95) for task in model.tasks.values())] for model in results.models
        )
        yield long_table(["Contender", *map(spaced, results.tasks.values())], rows, "grid.stacked")


def _tag_names(contenders: list[Contender]) -> list[str]:
    return sorted({name for contender in contenders for name in contender.tags})


def _by_tag(name: str, contenders: list[Contender]) -> Iterator[Content]:
    values = sorted({value for contender in contenders for value in contender.tags.get(name, {})})
    roomy = min(len(values), len(contenders)) <= _ROOMY_COLUMNS

    def cell(contender: Contender, value: str) -> Content:
        score = contender.tags.get(name, {}).get(value)
        return _shaded(score.mean, score.ci95 if roomy else None, score.n) if score else _NOTHING

    if len(contenders) <= _ROOMY_COLUMNS < len(values):
        rows = ([spaced(value), *(cell(each, value) for each in contenders)] for value in values)
        yield table([spaced(name).capitalize(), *(each.name for each in contenders)], rows, "grid.stacked")
    else:
        rows = ([each.name, *(cell(each, value) for value in values)] for each in contenders)
        yield long_table(["Contender", *map(spaced, values)], rows, "grid.stacked")
