"""A stand-in model for revisions of a PowerPoint file, and what python-pptx cannot put into a deck by itself."""

import posixpath
import re

from lxml import etree
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from draftdeck.pipeline import Upload, revise_file
from tests.support import hand_made as made
from tests.support.planned import asked, planned_model

_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_DIAGRAM = "http://schemas.openxmlformats.org/drawingml/2006/diagram"
_NAMED = re.compile(r"\[(L\d+)\] ?(.*?)(?= \| \[|$)", re.MULTILINE)


def file_model(steps, lines=None, translate=str, drawn=None, fields=None, **options):
    """`lines` gives for each change what takes the place of some lines, by their text or their heading.

    `+` before a text adds it, and a list of such dictionaries has one for each try. `drawn` gives new slides' Markdown.
    """
    entries = [
        {"from": step} if isinstance(step, str) else dict(zip(("from", "change", "evidence"), step, strict=False))
        for step in steps
    ]

    def write(request, _):
        if request.schema:
            return None
        material = asked(request.messages)
        named = _NAMED.findall(material)
        if request.messages[0].content.startswith("You translate"):
            return "\n".join(f"[{name}] {translate(text)}" for name, text in named)
        change = re.search("For this slide: (.*)", material)[1]
        if change in (drawn or {}):
            return drawn[change]
        wanted = lines[change].pop(0) if isinstance(lines[change], list) else lines[change]
        if isinstance(wanted, str):
            return wanted
        names = {text: name for name, text in reversed(named)}
        names |= dict(re.findall(r"^(\w[\w ]*):\s\[(L\d+)\]", material, re.MULTILINE))
        return "\n".join(
            f"[{names[old]}{'+' if new.startswith('+') else ''}] {new.removeprefix('+')}" for old, new in wanted.items()
        )

    return planned_model({"refusal": "", "slides": entries} | (fields or {}), change=write, **options)


def revised(data, steps, *arguments, sources=(), instruction="Do it", **options):
    outcome = revise_file(Upload("deck.pptx", data), instruction, file_model(steps, *arguments, **options), sources)
    assert dangling(outcome.pptx) == []
    return outcome


def dangling(data):
    """The relations that lead nowhere, the ids that name no relation, and the content types of no part."""
    parts, found = made.parts(data), []
    for name in (one for one in parts if one.endswith(".rels")):
        folder = posixpath.dirname(posixpath.dirname(name))
        entries = list(etree.fromstring(parts[name]))
        targets = [one.get("Target") for one in entries if one.get("TargetMode") != "External"]
        found += [one for one in targets if posixpath.normpath(posixpath.join("/", folder, one))[1:] not in parts]
        owner = parts.get(posixpath.join(folder, posixpath.basename(name).removesuffix(".rels")), b"")
        used = set(re.findall(rb' r:\w+="(rId\d+)"', owner))
        found += [(name, one) for one in used - {entry.get("Id").encode() for entry in entries}]
    typed = re.findall(r'PartName="/([^"]+)"', parts["[Content_Types].xml"].decode())
    return found + [one for one in typed if one not in parts]


def add_sections(deck, **sections):
    ids = [slide.slide_id for slide in deck.slides]
    listed = "".join(
        f'<s:section name="{name}" id="{{0000000{at}-0000-0000-0000-000000000000}}"><s:sldIdLst>'
        + "".join(f'<s:sldId id="{ids[number - 1]}"/>' for number in numbers)
        + "</s:sldIdLst></s:section>"
        for at, (name, numbers) in enumerate(sections.items())
    )
    deck.element.append(
        parse_xml(
            f'<p:extLst {nsdecls("p")}><p:ext uri="{{521415D9-36F7-43E2-AB2F-B90AF26B5E84}}"><s:sectionLst '
            f'xmlns:s="http://schemas.microsoft.com/office/powerpoint/2010/main">{listed}</s:sectionLst>'
            "</p:ext></p:extLst>"
        )
    )


def sections_of(deck):
    numbers = {str(slide.slide_id): number for number, slide in enumerate(deck.slides, 1)}
    return [
        (section.get("name"), [numbers[member.get("id")] for member in section[0]])
        for section in deck.element.iter("{*}section")
    ]


def add_show(deck, *numbers):
    members = "".join(f'<p:sld r:id="{deck.element.sldIdLst[number - 1].rId}"/>' for number in numbers)
    show = f'<p:custShow name="Short" id="0"><p:sldLst>{members}</p:sldLst></p:custShow>'
    deck.element.find("{*}notesSz").addnext(parse_xml(f"<p:custShowLst {nsdecls('p', 'r')}>{show}</p:custShowLst>"))


def animate(slide, shape):
    """Each paragraph appears at a click of its own."""
    clicks = "".join(
        f'<p:par><p:cTn id="{10 * at + 10}"><p:childTnLst><p:par>'
        f'<p:cTn id="{10 * at + 11}" presetID="1" presetClass="entr">'
        f'<p:childTnLst><p:set><p:cBhvr><p:cTn id="{10 * at + 12}"/><p:tgtEl><p:spTgt spid="{shape.shape_id}"><p:txEl>'
        f'<p:pRg st="{at}" end="{at}"/></p:txEl></p:spTgt></p:tgtEl></p:cBhvr></p:set></p:childTnLst></p:cTn></p:par>'
        "</p:childTnLst></p:cTn></p:par>"
        for at in range(len(shape.text_frame.paragraphs))
    )
    slide.element.append(
        parse_xml(
            f'<p:timing {nsdecls("p")}><p:tnLst><p:par><p:cTn id="1"><p:childTnLst><p:seq><p:cTn id="2"><p:childTnLst>'
            f"{clicks}</p:childTnLst></p:cTn></p:seq></p:childTnLst></p:cTn></p:par></p:tnLst>"
            f'<p:bldLst><p:bldP spid="{shape.shape_id}" grpId="0" build="p"/></p:bldLst></p:timing>'
        )
    )


def add_smartart(slide, text):
    """One node, in the data and in its drawing."""
    body = f'<a:bodyPr/><a:p><a:r><a:rPr lang="en-US" sz="2000"/><a:t>{text}</a:t></a:r></a:p>'

    def related(name, kind, xml):
        part = Part(PackURI(f"/ppt/diagrams/{name}1.xml"), "application/xml", slide.part.package, xml.encode())
        return slide.part.relate_to(part, f"{_RELATIONS}/{kind}")

    frame = '<a:off x="0" y="0"/><a:ext cx="1200000" cy="500000"/>'
    shape = f"<d:sp><d:spPr><a:xfrm>{frame}</a:xfrm></d:spPr><d:txBody>{body}</d:txBody></d:sp>"
    drawing = related("drawing", "diagramDrawing", f'<d:drawing xmlns:d="urn:d" {nsdecls("a")}>{shape}</d:drawing>')
    points = f'<d:pt><d:t>{body}</d:t></d:pt><d:ext relId="{drawing}"/>'
    data = related("data", "diagramData", f'<d:dataModel xmlns:d="{_DIAGRAM}" {nsdecls("a")}>{points}</d:dataModel>')
    slide.shapes._spTree.append(
        parse_xml(
            f'<p:graphicFrame {nsdecls("p", "a", "r")}><p:nvGraphicFramePr><p:cNvPr id="90" name="Diagram"/>'
            f"<p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr><p:xfrm>{frame}</p:xfrm><a:graphic><a:graphicData "
            f'uri="{_DIAGRAM}"><d:relIds xmlns:d="{_DIAGRAM}" r:dm="{data}"/></a:graphicData></a:graphic>'
            "</p:graphicFrame>"
        )
    )
