"""HTML built as a tree, so that no string can become markup."""

from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

from deskbench.text import one_line

Content = Element | str | None

_ROWS_SHOWN = 10


def tag(selector: str, *children: Content, **attributes: str) -> Element:
    """`selector` is the element's name with any classes, as in `p.note`."""
    name, *classes = selector.split(".")
    element = Element(name, {key.replace("_", "-"): one_line(value) for key, value in attributes.items()})
    if classes:
        element.set("class", " ".join(classes))
    for child in children:
        if isinstance(child, str):
            text = "\n".join(map(one_line, child.replace("\t", "    ").splitlines()))
            if len(element):
                element[-1].tail = (element[-1].tail or "") + text
            else:
                element.text = (element.text or "") + text
        elif child is not None:
            element.append(child)
    return element


def table(headers: Sequence[str], rows: Iterable[Sequence[Content]], style: str = "figures") -> Element:
    """The first cell names the row. Each other carries its header, which a phone shows beside it."""
    body = (
        tag(
            "tr",
            tag("th", row[0], scope="row"),
            *(tag("td", cell, data_label=header) for header, cell in zip(headers[1:], row[1:], strict=True)),
        )
        for row in rows
    )
    head = tag("tr", *(tag("th", header, scope="col") for header in headers))
    return tag("div.sheet", tag(f"table.{style}", tag("thead", head), tag("tbody", *body)))


def long_table(headers: Sequence[str], rows: Iterable[Sequence[Content]], style: str) -> Element:
    """Past a screenful, the later rows are folded away."""
    rows = list(rows)
    if len(rows) <= _ROWS_SHOWN + 2:
        return table(headers, rows, style)
    rest = tag("details", tag("summary", f"{len(rows) - _ROWS_SHOWN} more"), table(headers, rows[_ROWS_SHOWN:], style))
    return tag("div", table(headers, rows[:_ROWS_SHOWN], style), rest)


def facts(named: dict[str, str]) -> Element:
    return tag("dl.facts", *(tag("div", tag("dt", name), tag("dd", value)) for name, value in named.items()))


def spaced(name: str) -> str:
    return name.replace("_", " ")


def amount(value: float) -> str:
    """A named figure, which may be lakhs of rupees or a small share."""
    return f"{value:,.0f}" if abs(value) >= 100 or value == int(value) else f"{value:.3g}"
