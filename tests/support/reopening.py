"""Reopens a saved deck."""

import io

from pptx import Presentation


def _slides(pptx):
    return list(Presentation(io.BytesIO(pptx)).slides)


def slide_texts(pptx):
    return [
        "\n".join("".join(run.text or "" for run in line.iter("{*}t")) for line in slide.element.iter("{*}p"))
        for slide in _slides(pptx)
    ]


def notes(pptx):
    return [slide.notes_slide.notes_text_frame.text if slide.has_notes_slide else "" for slide in _slides(pptx)]


def charts(pptx):
    found = [shape.chart for slide in _slides(pptx) for shape in slide.shapes if getattr(shape, "has_chart", False)]
    return [{series.name: list(series.values) for plot in chart.plots for series in plot.series} for chart in found]
