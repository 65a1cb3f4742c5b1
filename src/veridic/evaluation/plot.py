"""The reliability plot, as an SVG file."""

from collections.abc import Iterator, Sequence

from veridic.evaluation.estimates import Bin, calibration_error

_SIDE, _LEFT, _TOP = 400, 70, 70


def _x(confidence: float) -> float:
    return round(_LEFT + _SIDE * confidence, 1)


def _y(accuracy: float) -> float:
    return round(_TOP + _SIDE * (1 - accuracy), 1)


def reliability_plot(bins: Sequence[Bin]) -> str:
    """Accuracy against confidence. Well-calibrated verdicts put every dot on the diagonal."""
    claims = sum(bin_.claims for bin_ in bins)
    heading = f"Calibration error {calibration_error(bins):.3f} on {claims:,} claims"
    elements = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="500" height="530" viewBox="0 0 500 530" role="img"'
        ' font-family="sans-serif" font-size="13" text-anchor="middle">',
        f"<title>{heading}</title>",
        '<rect width="500" height="530" fill="white"/>',
        f'<text x="{_x(0.5)}" y="26" font-size="16" font-weight="bold">{heading}</text>',
        f'<text x="{_x(0.5)}" y="46" fill="#555">Overconfident below the line. Numbers count claims.</text>',
        *_axes(),
        *(element for bin_ in bins for element in _bar(bin_)),
        f'<path d="M{_x(0)} {_y(0)} {_x(1)} {_y(1)}" stroke="#555" stroke-dasharray="5 4"/>',
        "</svg>\n",
    ]
    return "\n".join(elements)


def _axes() -> Iterator[str]:
    for tick in (0, 0.2, 0.4, 0.6, 0.8, 1):
        yield f'<path d="M{_x(0)} {_y(tick)} H{_x(1)}" stroke="#ddd"/>'
        yield f'<text x="{_x(0) - 8}" y="{_y(tick) + 4}" text-anchor="end">{tick:.0%}</text>'
        yield f'<text x="{_x(tick)}" y="{_y(0) + 20}">{tick:.0%}</text>'
    yield f'<text x="{_x(0.5)}" y="{_y(0) + 44}">Confidence</text>'
    yield f'<text transform="translate(20 {_y(0.5)}) rotate(-90)">Accuracy</text>'


def _bar(bin_: Bin) -> Iterator[str]:
    left, right, top = _x(bin_.low) + 1, _x(bin_.high) - 1, _y(bin_.accuracy)
    yield f'<path d="M{left} {_y(0)} V{top} H{right} V{_y(0)} Z" fill="#b9d3ee"/>'
    yield f'<circle cx="{_x(bin_.confidence)}" cy="{top}" r="4" fill="#174a7e"/>'
    yield f'<text x="{(left + right) / 2}" y="{_y(0) - 8}" font-size="11">{bin_.claims:,}</text>'
