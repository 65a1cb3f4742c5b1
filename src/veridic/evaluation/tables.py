"""A report as tables for a terminal."""

from collections.abc import Iterable, Iterator

from rich import box
from rich.table import Column, Table

from veridic.evaluation.estimates import Share
from veridic.evaluation.report import Report
from veridic_core.verdicts import Label


def report_tables(report: Report) -> Iterator[Table]:
    """The tables that the report has figures for."""
    confusion = [(gold, *map("{:,}".format, row.values())) for gold, row in report.confusion.items()]
    timings = [(stage, f"{ms.mean:,.1f}", f"{ms.median:,.1f}") for stage, ms in report.timings_ms.items()]
    tables = (
        _table(("Figure", "Value", "95% interval", "Claims"), _figures(report)),
        _table(("Gold \\ predicted", *Label), confusion),
        _table(
            ("Errors by cause", "Claims"), [(cause, f"{count:,}") for cause, count in report.errors.items()]
        ),
        _table(("Stage", "Mean ms", "Median ms"), timings),
    )
    return (table for table in tables if table.row_count)


def _table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> Table:
    numbers = (Column(heading, justify="right") for heading in headings[1:])
    table = Table(headings[0], *numbers, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    return table


def _figures(report: Report) -> Iterator[tuple[str, ...]]:
    figures = {
        "Label accuracy": report.label_accuracy,
        "FEVER score": report.fever_score,
        "Evidence precision": report.evidence_precision,
        "Evidence recall": report.evidence_recall,
        "Evidence F1": report.evidence_f1,
        "Page recall": report.page_recall,
        "Conflicts": report.conflict_rate,
    }
    for name, figure in figures.items():
        if isinstance(figure, Share):
            yield name, f"{figure.value:.1f}%", f"{figure.low:.1f} to {figure.high:.1f}", f"{figure.claims:,}"
        elif figure is not None:
            yield name, f"{figure:.1f}%"
    if report.calibration_error is not None:
        yield "Calibration error", f"{report.calibration_error:.3f}", "", f"{report.labelled:,}"
