"""Makes a file from any program one that PowerPoint opens as a .pptx without offering to repair it."""

from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import XmlPart
from pptx.package import Package

from draftdeck.making.render.ooxml.markup import document, find, fragment, remove
from draftdeck.making.render.ooxml.package import NewParts, listed, related, root_of, unrelate
from draftdeck.making.render.ooxml.shapes import PLAIN_TABLE_STYLE
from draftdeck.messages import Notice

_MACROS = "vbaProject"
# A .pptx may hold no macros or their ribbon, and a signature does not survive a change.
_FORBIDDEN = (_MACROS, "extensibility", "origin")
_SETTINGS = (
    ("presProps", RELATIONSHIP_TYPE.PRES_PROPS, CONTENT_TYPE.PML_PRES_PROPS, document("p:presentationPr", "")),
    ("viewProps", RELATIONSHIP_TYPE.VIEW_PROPS, CONTENT_TYPE.PML_VIEW_PROPS, document("p:viewPr", "")),
    (
        "tableStyles",
        RELATIONSHIP_TYPE.TABLE_STYLES,
        CONTENT_TYPE.PML_TABLE_STYLES,
        document("a:tblStyleLst", "", f' def="{PLAIN_TABLE_STYLE}"'),
    ),
)


def repair(package: Package) -> list[str]:
    """Returns warnings for what was lost."""
    main, warnings = package.presentation_part, list[str]()
    if _MACROS in unrelate(package, _FORBIDDEN) | unrelate(main, _FORBIDDEN):
        warnings.append(Notice("The file's macros were left out, because a .pptx cannot hold any."))
    if _drop_dead_references(package):
        warnings.append(Notice("The template refers to a picture that is missing from its file, so that was left out."))
    new = NewParts(package)
    for name, kind, content_type, xml in _SETTINGS:
        if not related(main, kind):
            main.relate_to(new.stored(f"/ppt/{name}.xml", content_type, xml), kind)
    _settle_notes_master(package, new)
    return warnings


def _drop_dead_references(package: Package) -> bool:
    """Whether one of them was a picture. Slides stay as they are."""
    pictures = False
    for part in package.iter_parts():
        if isinstance(part, XmlPart) and part.content_type not in (CONTENT_TYPE.PML_SLIDE, CONTENT_TYPE.DML_CHART):
            for element in find(root_of(part), "//*[@r:*]"):
                if any(id_ and id_ not in part.rels for id_ in find(element, "@r:*")):
                    pictures |= bool(find(element, "self::a:blip"))
                    element.getparent().remove(element)
    return pictures


def _settle_notes_master(package: Package, new: NewParts) -> None:
    main = package.presentation_part
    own = (part for part in package.iter_parts() if part.content_type == CONTENT_TYPE.PML_NOTES_MASTER)
    notes = related(main, RELATIONSHIP_TYPE.NOTES_MASTER) or next(own, None) or main.notes_master_part
    id_ = main.relate_to(notes, RELATIONSHIP_TYPE.NOTES_MASTER)
    # python-pptx does not list the notes master that it adds.
    remove(root_of(main), "p:notesMasterIdLst")
    root_of(main).extend(fragment(f'<p:notesMasterIdLst><p:notesMasterId r:id="{id_}"/></p:notesMasterIdLst>'))
    # No two masters may share a theme.
    themes = [master.part_related_by(RELATIONSHIP_TYPE.THEME) for master in listed(main, "p:sldMasterIdLst/*/@r:id")]
    if related(notes, RELATIONSHIP_TYPE.THEME) in (None, *themes):
        unrelate(notes, ("theme",))
        notes.relate_to(new.copied(themes[0], "/ppt/theme/theme{}.xml"), RELATIONSHIP_TYPE.THEME)
