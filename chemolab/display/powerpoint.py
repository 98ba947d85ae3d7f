"""A run as a PowerPoint file: a slide a step, whose text, tables and equations can be edited."""

import re
from copy import deepcopy
from io import BytesIO
from typing import Any

from markupsafe import Markup
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from chemolab import translation
from chemolab.display import slide_layout as layout
from chemolab.display.html import render
from chemolab.display.office import NOT_IN_XML, ems, omml, pieces, saved
from chemolab.display.slide_layout import Placed, Prose
from chemolab.display.snapshots import snapshots
from chemolab.explain.drawing import BLUE, ORANGE
from chemolab.explain.frame import Block, Cell, Formula, Frame, Grid, Sentence, Working
from chemolab.explain.story import ends, omissions, place_of, story_of
from chemolab.progress import progress
from chemolab.run import AnyRun
from chemolab.translation import closed_up, say

WIDTH, HEIGHT, MARGIN, TOP = 960, 540, 30, 84  # in points: 16 by 9
WHOLE, BODY = WIDTH - 2 * MARGIN, HEIGHT - TOP - 24
BESIDE = (
    (370, 20),
    (320, 16),
    (270, 14),
)  # a picture's width, and the least type that it may leave
MOST_PICTURES = 60  # of a long run: the first steps' and the last
SOFT = "#5b6168"
FILLS = {"chosen": "#f7d5bd", "new": "#dcecf7"}
NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # Office's name for a table with no lines
RULE = parse_xml(
    f'<a:lnB {nsdecls("a")} w="12700"><a:solidFill><a:schemeClr val="tx1"/></a:solidFill></a:lnB>'
)
LATIN, CHINESE = "Arial", "Microsoft YaHei"  # not said


def as_pptx(run: AnyRun) -> bytes:
    story, count = story_of(run), len(run.steps)
    played = story.played()
    drawn = [0, *(played[k - 1] for k in ends(len(played), MOST_PICTURES))]
    pictures, description = snapshots(story, drawn)
    deck = _empty_deck(story.title)
    cover = deck.slides.add_slide(deck.slide_layouts[0])
    _write(cover.shapes.title.text_frame.paragraphs[0], story.title)
    if notes := omissions([0, *played], count):
        _write(cover.placeholders[1].text_frame.paragraphs[0], closed_up(" ".join(notes)), 20)
    else:
        cover.shapes.element.remove(cover.placeholders[1].element)
    frames = {k: story.frame(k) for k in [0, *played]}
    room = min(filter(None, (_room_beside(frames[k]) for k in drawn)), default=0)
    with progress(len(frames), say("slide")) as turn:
        for k, frame in frames.items():
            _add_step(deck, frame, place_of(k, count), pictures.get(k), description, room)
            turn()
    if closing := story.closing():
        _add_step(deck, closing, "", None, "", 0)
    return saved(deck)


def _empty_deck(title: str) -> Any:
    """python-pptx's own template, widened from 4 by 3, in fonts that Windows has."""
    deck: Any = Presentation()
    master, stretch = deck.slide_master, Pt(WIDTH) / deck.slide_width
    for page in (master, *deck.slide_layouts):
        for box in page.element.xpath(".//p:sp//a:xfrm"):
            box.x, box.cx = round(box.x * stretch), round(box.cx * stretch)
    deck.slide_width, deck.slide_height = Pt(WIDTH), Pt(HEIGHT)
    deck.element.sldSz.attrib.pop("type", None)
    heading = deck.slide_layouts[5].placeholders[0]
    heading.left, heading.top = Pt(MARGIN), Pt(14)
    heading.width, heading.height = Pt(WHOLE), Pt(TOP - 22)
    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    fonts = theme.blob.decode().replace('"Calibri"', f'"{LATIN}"')
    fonts = re.sub(r'(<a:ea|"Hans") typeface="[^"]*', rf'\1 typeface="{CHINESE}', fonts)
    theme.blob = fonts.encode()
    about = deck.core_properties
    about.title, about.comments, about.last_modified_by = NOT_IN_XML.sub(" ", title)[:255], "", ""
    return deck


def _parted(frame: Frame) -> tuple[list[Block], list[Sentence]]:
    """The working, and what explains the picture."""
    keys = [block for block in frame.blocks if isinstance(block, Sentence) and block.tone == "key"]
    return [block for block in frame.blocks if block not in keys], keys


def _room_beside(frame: Frame) -> int:
    """How wide a picture may be, or 0. A deck takes the least, so that its picture stands still."""
    for room, least in BESIDE:
        first, *more = layout.slides(_parted(frame)[0], WHOLE - room - 16, BODY)
        if not more and all(each.size >= least for each in first):
            return room
    return 0


def _add_step(
    deck: Any, frame: Frame, place: str, png: bytes | None, description: str, room: int
) -> None:
    """The picture stands beside the working or, where that would crowd it, on the next slide."""
    blocks, keys = _parted(frame)
    is_beside = bool(png and _room_beside(frame))
    room, width = (room, WHOLE - room - 16) if is_beside else (WHOLE, WHOLE)
    pages = layout.slides(blocks, width, BODY) + [[]] * bool(png and not is_beside)
    for number, page in enumerate(pages):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        title = say("{title} (continued)", title=frame.title) if number else frame.title
        _heading(slide.shapes.title.text_frame, place, title)
        for each in page:
            if isinstance(each.what, Grid):
                _table(slide, each, each.what)
            elif isinstance(each.what, Formula):
                _equation(slide, each, each.what, width)
            else:
                _prose(slide, each, each.what)
        if frame.question and not number:
            asked = closed_up(f"{frame.recalled} {frame.question}".strip())
            slide.notes_slide.notes_text_frame.text = NOT_IN_XML.sub(" ", asked)
    if png:
        _picture(slide, png, description, keys, WHOLE - room, room)


def _heading(box: Any, place: str, title: str) -> None:
    size = next((s for s in (28, 24) if layout.lines(f"{place}  {title}", WHOLE / s) == 1), 20)
    box.margin_left = box.margin_right = 0
    line = box.paragraphs[0]
    line.alignment = PP_ALIGN.LEFT
    _write(line, place and f"{place}  ", size, ink=BLUE)
    _write(line, title, size, bold=True)


def _write(line: Any, text: str, size: float = 0, bold: bool = False, ink: str = "") -> None:
    for piece, level in pieces(text):
        run = line.add_run()
        run.text, font = piece, run.font
        font.size, font.bold = Pt(size) or None, bold or None
        if ink:
            font.color.rgb = _rgb(ink)
        properties = run._r.get_or_add_rPr()
        properties.set("lang", "zh-CN" if translation.code == "zh" else "en-GB")
        if level:
            properties.set("baseline", "30000" if level > 0 else "-25000")


def _rgb(ink: str) -> RGBColor:
    return RGBColor(*bytes.fromhex(ink[1:]))  # type: ignore[no-untyped-call]


def _corners(at: Placed) -> tuple[int, ...]:
    return Pt(MARGIN + at.left), Pt(TOP + at.top), Pt(at.width), Pt(at.height)


def _text_box(slide: Any, at: Placed) -> Any:
    shape = slide.shapes.add_textbox(*_corners(at))
    box = shape.text_frame
    box.word_wrap, box.auto_size = True, MSO_AUTO_SIZE.NONE
    box.margin_left = box.margin_right = box.margin_top = box.margin_bottom = 0
    return shape


def _prose(slide: Any, at: Placed, prose: Prose) -> None:
    box = _text_box(slide, at).text_frame
    for k, block in enumerate(prose):
        line = box.add_paragraph() if k else box.paragraphs[0]
        line.line_spacing = Pt(layout.LINE * at.size)  # or it would depend on the font
        line.space_after = Pt(layout.GAP * at.size)
        if isinstance(block, Working):
            _write(line, block.text.removesuffix(block.sides[-1]), at.size)
            _write(line, block.sides[-1], at.size, bold=True)
        else:
            ink = {"plain": "", "caution": ORANGE}.get(block.tone, SOFT)
            _write(line, block.text, at.size, ink=ink)


def _equation(slide: Any, at: Placed, formula: Formula, room: float) -> None:
    plain, real = (_text_box(slide, at) for _ in range(2))
    for box in (plain.text_frame, real.text_frame):
        box.word_wrap, box.vertical_anchor = False, MSO_ANCHOR.MIDDLE
    size = min(at.size, room // ems(formula.text))
    plain.width = Pt(ems(formula.text) * size)
    _write(plain.text_frame.paragraphs[0], formula.text, size)
    face = '<a:latin typeface="Cambria Math"/>'  # not said
    font = f'<a:rPr {nsdecls("a")} sz="{at.size * 100:.0f}">{face}</a:rPr>'
    markup = Markup(omml(formula.tex).replace('<m:t xml:space="preserve">', f"{font}<m:t>"))
    choice, fallback = either = parse_xml(render("equation.xml", equation=markup))
    line = real.text_frame.paragraphs[0]._p
    line.append(choice[0])
    line.get_or_add_endParaRPr().set("sz", f"{at.size * 100:.0f}")
    plain.element.addprevious(either)
    choice.append(real.element)
    fallback.append(plain.element)


def _table(slide: Any, at: Placed, grid: Grid) -> None:
    """The caption is the table's first row, so that the two move together."""
    widths, heads = layout.columns(grid), 1 + bool(grid.caption)
    rows = [[Cell(grid.caption)]] * (heads - 1) + [[*map(Cell, grid.header)], *map(list, grid.rows)]
    table = slide.shapes.add_table(len(rows), len(widths), *_corners(at)).table
    table._tbl.tblPr[0].text, table.horz_banding = NO_STYLE, False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Pt(width * at.size)
    if grid.caption and len(widths) > 1:
        table.cell(0, 0).merge(table.cell(0, len(widths) - 1))
    for i, (row, boxes) in enumerate(zip(rows, table.rows, strict=True)):
        for j, box in enumerate(boxes.cells):
            _cell(box, row[j] if j < len(row) else Cell(), at.size, i < heads or not j, j > 0)
            if i in (heads - 1, len(rows) - 1):
                box._tc.tcPr.insert(0, deepcopy(RULE))


def _cell(box: Any, cell: Cell, size: float, is_head: bool, to_right: bool) -> None:
    box.margin_left = box.margin_right = Pt(layout.PADDING * size / 2)
    box.margin_top = box.margin_bottom = 0
    box.vertical_anchor, line = MSO_ANCHOR.MIDDLE, box.text_frame.paragraphs[0]
    line.alignment = PP_ALIGN.RIGHT if to_right else PP_ALIGN.LEFT
    _write(line, cell.text, size, is_head or cell.mark == "chosen", SOFT * (cell.mark == "faint"))
    _write(line, cell.note and f" {cell.note}", round(size * 0.8), ink=SOFT)
    line._p.get_or_add_endParaRPr().set("sz", f"{size * 100:.0f}")  # an empty cell's height
    if cell.mark in FILLS:  # never colour alone: a chosen entry is bold, and a new one underlined
        box.fill.solid()
        box.fill.fore_color.rgb = _rgb(FILLS[cell.mark])
        for run in line.runs:
            run.font.underline = cell.mark == "new"


def _picture(slide: Any, png: bytes, words: str, keys: Prose, left: float, width: float) -> None:
    size = layout.SIZES[-1]
    below = (
        sum(layout.lines(key.text, width / size) * layout.LINE + layout.GAP for key in keys) * size
    )
    picture = slide.shapes.add_picture(BytesIO(png), 0, Pt(TOP))
    scale = min(Pt(width) / picture.width, Pt(BODY - below) / picture.height)
    picture.width, picture.height = round(picture.width * scale), round(picture.height * scale)
    picture.left = Pt(MARGIN + left + width / 2) - picture.width // 2
    picture.element.nvPicPr.cNvPr.set("descr", NOT_IN_XML.sub(" ", words))
    if keys:
        _prose(slide, Placed(keys, size, left, picture.height.pt + 4, width, below), keys)
