"""What is filled in and ticked: form fields, and the check boxes and bullets that are drawn as shapes."""

from collections.abc import Iterator
from ctypes import c_ushort
from typing import NamedTuple

from pypdfium2 import PdfMatrix, PdfPage, raw

from draftdeck.making.sources.pdf.graphics import Handle, SmallPath
from draftdeck.making.sources.pdf.page import PdfBox, Run
from draftdeck.making.sources.runs import box as check_box

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD = 1 << 13
_TICKED_FIELDS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED_FIELDS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_TICKS = frozenset("✓✔✗✘✕✖×xXレ√")
_MOST_SHAPES = 600


class Field(NamedTuple):
    box: PdfBox
    text: str


class Annotations(NamedTuple):
    fields: list[Field]
    struck_out: list[PdfBox]
    has_comments: bool


def read_annotations(page: PdfPage, to_display: PdfMatrix) -> Annotations:
    fields, struck_out, has_comments = [], [], False
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = None if raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN else raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_WIDGET and page.formenv and (text := _value(page.formenv.raw, annotation)):
            fields.append(Field(_rectangle(annotation, to_display), text))
        elif kind == raw.FPDF_ANNOT_STRIKEOUT:
            struck_out += list(_marked_lines(annotation, to_display)) or [_rectangle(annotation, to_display)]
        has_comments |= kind == raw.FPDF_ANNOT_FREETEXT
        raw.FPDFPage_CloseAnnot(annotation)
    return Annotations(fields, struck_out, has_comments)


def with_fields(runs: list[Run], fields: list[Field], shapes: list[SmallPath]) -> list[Run]:
    """The runs with each value, box and bullet at its place among them."""
    runs = list(runs)
    for field in fields:
        _insert(field, runs)
    shapes = shapes if len(shapes) < _MOST_SHAPES else []
    taken = [field.box for field in fields]
    for shape in sorted(shapes, key=lambda shape: -shape.box.width):
        box = shape.box
        if abs(box.width - box.height) > box.width * 0.15 or any(other.holds(*box.centre) for other in taken):
            continue
        ticks = [run for run in runs if run.text in _TICKS and box.holds(run.centre, run.middle)]
        if text := _meaning(shape, shapes, bool(ticks), [run for run in runs if run not in ticks]):
            taken.append(box)
            runs = [run for run in runs if run not in ticks]
            _insert(Field(box, text), runs)
    return runs


def _value(form: Handle, widget: Handle) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in _TICKED_FIELDS:
        return check_box(bool(raw.FPDFAnnot_IsChecked(form, widget)))
    if kind not in _TYPED_FIELDS or raw.FPDFAnnot_GetFormFieldFlags(form, widget) & _PASSWORD:
        return ""
    options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
    chosen = [option for option in options if raw.FPDFAnnot_IsOptionSelected(form, widget, option)]
    labels = [_string(raw.FPDFAnnot_GetOptionLabel, form, widget, option) for option in chosen]
    return "; ".join(
        labels or filter(None, _string(raw.FPDFAnnot_GetFormFieldValue, form, widget).splitlines())
    ).strip()


def _string(ask: Handle, *arguments: Handle) -> str:
    length = ask(*arguments, None, 0)
    buffer = (c_ushort * (length // 2 + 1))()
    ask(*arguments, buffer, length)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def _rectangle(annotation: Handle, to_display: PdfMatrix) -> PdfBox:
    edges = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, edges)
    return PdfBox(*to_display.on_rect(edges.left, edges.bottom, edges.right, edges.top))


def _marked_lines(annotation: Handle, to_display: PdfMatrix) -> Iterator[PdfBox]:
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        corners = raw.FS_QUADPOINTSF()
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, corners)
        across, down = (
            (corners.x1, corners.x2, corners.x3, corners.x4),
            (corners.y1, corners.y2, corners.y3, corners.y4),
        )
        yield PdfBox(*to_display.on_rect(min(across), min(down), max(across), max(down)))


def _meaning(shape: SmallPath, shapes: list[SmallPath], has_typed_tick: bool, runs: list[Run]) -> str:
    """A check box, a bullet, or nothing for the key of a chart and for an icon."""
    box = shape.box
    line = _line_of(box, runs)
    if not line or any(run.left < box.right - 1 and run.right > box.left + 1 for run in line):
        return ""
    nearest = min(line, key=lambda run: max(run.left - box.right, box.left - run.right))
    is_beside = max(nearest.left - box.right, box.left - nearest.right) < nearest.size * 2
    if box.width < nearest.size * 0.5:
        starts_line = is_beside and nearest.left > box.left and nearest.text[0].isalpha()
        return "•" if starts_line and all(run.left > box.left or run.right < box.left - 40 for run in line) else ""
    is_square = shape.has_corners and not shape.has_slant
    is_round = shape.is_curved and not shape.has_corners and is_beside and box.width > nearest.size * 0.7
    if not (is_square or is_round):
        return ""
    inside = _inside(box, shapes)
    twins = [other for other in shapes if abs(other.box.width - box.width) < 1.5 and not box.holds(*other.box.centre)]
    if not inside and not has_typed_tick:
        layers = [other for other in shapes if box.holds(*other.box.centre)]
        is_hollow = any(layer.is_hollow for layer in layers) and not any(layer.is_coloured for layer in layers)
        return check_box(False) if is_hollow and (is_square or any(_inside(twin.box, shapes) for twin in twins)) else ""
    has_tick = has_typed_tick or any(other.has_slant and not other.is_curved for other in inside)
    has_empty_twin = any(twin.is_hollow and not _inside(twin.box, shapes) for twin in twins)
    return check_box(True) if (has_tick and is_square) or has_empty_twin else ""


def _inside(box: PdfBox, shapes: list[SmallPath]) -> list[SmallPath]:
    held = (shape for shape in shapes if box.holds(*shape.box.centre))
    return [shape for shape in held if shape.has_slant or shape.box.width < box.width * 0.7]


def _line_of(box: PdfBox, runs: list[Run]) -> list[Run]:
    middle = box.centre[1]
    return [run for run in runs if not run.turns and abs(run.middle - middle) < max(run.size * 0.6, box.height / 2)]


def _insert(field: Field, runs: list[Run]) -> None:
    box = field.box
    line = _line_of(box, runs)
    before = [run for run in line if run.left < box.left]
    nearest = min(line, key=lambda run: max(run.left - box.right, box.left - run.right), default=None)
    if nearest:
        size, baseline = nearest.size, nearest.baseline
        index = runs.index(nearest) + (nearest in before)
    else:
        size, baseline = 10.0, box.top + min(box.height, 14) * 0.8
        above = [index for index, run in enumerate(runs) if not run.turns and run.baseline < baseline]
        index = max(above, key=lambda index: (runs[index].baseline, index), default=-1) + 1
    right = min(box.right, box.left + size * max(1, len(field.text) * 0.6))
    runs.insert(index, Run(field.text, box.left, right, baseline, size, False))
