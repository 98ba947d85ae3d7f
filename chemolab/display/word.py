"""A paper as a Word file. Its looks are all in styles, so that a lecturer can change them."""

import re
from base64 import b64decode
from io import BytesIO
from itertools import chain, repeat, zip_longest
from typing import Any
from unicodedata import normalize

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_ROW_HEIGHT_RULE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.shared import Cm, Pt

from chemolab import translation
from chemolab.display.office import NOT_IN_XML, ems, omml, pieces, saved
from chemolab.display.paper import Paper, Picture, Piece, Room, Step
from chemolab.explain.frame import Cell, Formula, Grid, Sentence
from chemolab.translation import say

WIDTH, MARGIN, EM = 17.0, 2.0, 0.37  # in cm: of the text on A4, and of a character
BOX = 1.4  # the least width of a box to write in
SERIF, MONO = "Times New Roman", "Consolas"  # not said
HEADING, RULED = "Heading 1", "Table Grid"  # not said
# Each style's size, its space before and after in points, and whether it stays with what follows.
STYLES = {
    "Normal": (10.5, 0, 0, False),
    "Title": (18, 0, 4, True),
    "Subtitle": (12, 0, 6, True),
    HEADING: (12, 16, 2, True),
    "Footer": (9, 0, 0, False),
    "Particulars": (10.5, 12, 10, False),
    "Statement": (10.5, 5, 4, True),
    "Remark": (9, 5, 2, False),
    "Step": (10.5, 8, 3, True),
    "Number": (10.5, 12, 4, False),
    "Option": (10.5, 1, 1, False),
    "Answer": (10.5, 10, 2, False),
    "Cell": (10.5, 1, 1, False),
    "Equation": (10.5, 3, 3, False),
    "Figure": (10.5, 4, 4, False),
    "Code": (10, 4, 4, False),
    "Gap": (4, 0, 0, False),
}
# Such as η = 0.5 or α₁ = (1, −2, 3), where that is the whole of it.
VALUE = re.compile(
    r"(?<![A-Za-zα-ω0-9/])([A-Za-zα-ω])([₀-₉]*) = (−?\d+(?:\.\d+)?|\((?:−?[\d.]+, )+−?[\d.]+\))"
    r"(?=$|[,.;:?](?: |$)|[，。；、）]| [a-z]{2}| ?[\u4e00-\u9fff])"
)


def as_docx(paper: Paper) -> bytes:
    document = _empty_document(f"{paper.title} · {paper.whose}")
    _write(document.add_paragraph(style="Title"), paper.title)
    _write(document.add_paragraph(style="Subtitle"), paper.whose)
    if paper.blanks:
        line = document.add_paragraph(
            "".join(f" {each} \t" for each in paper.blanks), "Particulars"
        )
        for k in range(1, len(paper.blanks) + 1):
            _tab(line, k * WIDTH / len(paper.blanks), WD_TAB_LEADER.LINES)
    for block in paper.front:
        _add(document, block)
    for section in paper.sections:
        _write(document.add_paragraph(style=HEADING), f"{section.heading}\t{section.points}")
        for piece, following in zip_longest(section.pieces, section.pieces[1:]):
            _add(document, piece)
            # What is given stays with the first step, and the frame for working with the last.
            if following and (isinstance(following, Room) or not isinstance(piece, Step)):
                _keep_with_next(document)
    document.add_paragraph(style="Gap")  # Word wants a paragraph last
    return saved(document)


def _empty_document(title: str) -> Any:
    document: Any = Document()
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(MARGIN)
    page.footer_distance = Cm(1)
    _set_styles(document.styles)
    for mode in document.settings.element.xpath(".//*[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")
    about = document.core_properties
    about.title, about.author, about.comments = NOT_IN_XML.sub(" ", title)[:255], "", ""
    footer = page.footer.paragraphs[0]
    _write(footer, f"{title} · ")
    words = say("page {page} of {pages}", page="{PAGE}", pages="{NUMPAGES}")
    for k, piece in enumerate(re.split(r"\{(\w+)\}", words)):
        run = footer.add_run("1" if k % 2 else piece)
        if k % 2:
            footer._p.append(field := _element("w:fldSimple", instr=piece))
            field.append(run._r)
    return document


def _set_styles(styles: Any) -> None:
    for name, (size, before, after, stays) in STYLES.items():
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).quick_style = True
        style, is_heading = styles[name], name in ("Title", "Subtitle", HEADING)
        if name != HEADING:  # whose own give it its place in the outline
            style.element._remove_pPr()
        style.element._remove_rPr()
        style.base_style = None if name == "Normal" else styles["Normal"]
        style.font.name, style.font.size = MONO if name == "Code" else SERIF, Pt(size)
        style.font.bold = is_heading or None
        style.element.rPr.rFonts.set(qn("w:eastAsia"), "黑体" if is_heading else "宋体")
        form = style.paragraph_format
        form.space_before, form.space_after = Pt(before), Pt(after)
        form.keep_with_next, form.keep_together, form.line_spacing = stays, True, 1.1
        if name in ("Title", "Subtitle", "Footer", "Cell"):
            form.alignment = WD_ALIGN_PARAGRAPH.CENTER
    language = "zh-CN" if translation.code == "zh" else "en-GB"
    styles["Normal"].element.rPr.append(_element("w:lang", val=language, eastAsia="zh-CN"))
    styles["Option"].paragraph_format.left_indent = Cm(0.75)
    for name in (HEADING, "Step", "Number"):
        _tab(styles[name], WIDTH)
    _tab(styles["Answer"], WIDTH / 2, WD_TAB_LEADER.LINES)


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})


def _tab(owner: Any, at: float, leader: WD_TAB_LEADER = WD_TAB_LEADER.SPACES) -> None:
    owner.paragraph_format.tab_stops.add_tab_stop(Cm(at), WD_TAB_ALIGNMENT.RIGHT, leader)


def _write(line: Any, text: str, style: str | None = None) -> None:
    for piece, level in pieces(text):
        run = line.add_run(piece, style)
        if level:
            setattr(run.font, "superscript" if level > 0 else "subscript", True)


def _sentence(line: Any, text: str) -> None:
    """A symbol with its value is set as an equation."""
    done = 0
    for found in VALUE.finditer(text):
        _write(line, text[done : found.start()])
        symbol, index, value = found.groups()
        symbol += index and f"_{{{normalize('NFKC', index)}}}"
        line._p.append(_equation(f"{symbol}={value.replace('−', '-')}"))
        done = found.end()
    _write(line, text[done:])


def _equation(tex: str) -> Any:
    equation = parse_xml(omml(tex))
    for text in equation.iter(qn("m:t")):
        text.addprevious(font := _element("w:rPr"))
        font.append(_element("w:rFonts", ascii="Cambria Math", hAnsi="Cambria Math"))  # not said
    return equation


def _add(document: Any, piece: Piece) -> None:
    match piece:
        case Grid():
            _table(document, piece)
        case Formula():
            document.add_paragraph(style="Equation")._p.append(
                display := OxmlElement("m:oMathPara")
            )
            display.append(_equation(piece.tex))
        case Picture():
            run = document.add_paragraph(style="Figure").add_run()
            shape = run.add_picture(BytesIO(b64decode(piece.png)), Cm(piece.width))
            shape._inline.docPr.set("descr", piece.description)
        case Room():
            _room(document, piece)
        case Step():
            _step(document, piece)
        case Sentence(tone="aside"):
            _sentence(document.add_paragraph(style="Remark"), piece.text)
        case _:
            _sentence(document.add_paragraph(style="Statement"), piece.text)


def _keep_with_next(document: Any) -> None:
    """Word keeps a table with what follows by the paragraphs of its last row."""
    for paragraph in document.element.body[-2].xpath("self::w:p | w:tr[last()]/w:tc/w:p"):
        paragraph.get_or_add_pPr().keepNext_val = True


def _step(document: Any, step: Step) -> None:
    if step.name:
        line = document.add_paragraph(style="Number")
        _write(line, f"{step.prompt}\u2003{step.name}\xa0=\xa0")
        _write(line, step.answer or "_" * 14, "Strong" if step.answer else None)
        _write(line, f"\t{step.marks}".rstrip())
        return
    if step.prompt:
        _write(document.add_paragraph(style="Step"), f"{step.prompt}\t{step.marks}".rstrip())
    for table in step.tables:
        _table(document, table)
    lines = [f"□ {option}" for option in step.options]
    if lines and EM * ems(in_a_row := "\u3000\u3000".join(lines)) < WIDTH - 1:
        lines = [in_a_row]
    for k, text in enumerate(lines, 1):
        _write(line := document.add_paragraph(style="Option"), text)
        line.paragraph_format.keep_with_next = k < len(lines) or None
    if step.answer:
        _write(document.add_paragraph(style="Option"), step.answer, "Strong")
    elif not (step.tables or step.options):
        document.add_paragraph("\t", "Answer")


def _room(document: Any, room: Room) -> None:
    """One cell, which no page break cuts, and which a lecturer can drag to any height."""
    document.add_paragraph(style="Gap")
    _keep_with_next(document)
    (row,) = document.add_table(1, 1, RULED).rows
    row._tr.get_or_add_trPr().append(_element("w:cantSplit"))
    row.height, row.height_rule = Cm(0.65 * (room.lines + 1)), WD_ROW_HEIGHT_RULE.AT_LEAST
    line = row.cells[0].paragraphs[0]
    line.style, line.text = ("Code", room.code) if room.code else ("Remark", room.caption)


def _table(document: Any, grid: Grid) -> None:
    if document.element.body[-2].tag == qn("w:tbl"):  # or Word would join the two
        document.add_paragraph(style="Gap")
    if grid.caption:
        _write(document.add_paragraph(style="Step"), grid.caption)
    rows = [[*map(Cell, grid.header)], *map(list, grid.rows)]
    widths = _widths(rows)
    table = document.add_table(0, len(widths), RULED)
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Cm(width)
    together = len(rows) - 1 if len(rows) <= 13 else 3  # a long table may go over the page
    for i, cells in enumerate(rows):
        row = table.add_row()
        rules = ["w:cantSplit"] if i else ["w:cantSplit", "w:tblHeader"]
        row._tr.get_or_add_trPr().extend(map(_element, rules))
        if any(cell.mark == "blank" for cell in cells):
            row.height, row.height_rule = Cm(0.85), WD_ROW_HEIGHT_RULE.AT_LEAST
        for box, cell in zip(row.cells, chain(cells, repeat(Cell())), strict=False):
            if i and not (cell.text or cell.mark):  # nothing belongs here
                box._tc.get_or_add_tcPr().append(_element("w:shd", val="clear", fill="E8E8E8"))
            box.vertical_alignment, line = WD_CELL_VERTICAL_ALIGNMENT.CENTER, box.paragraphs[0]
            line._p.style = "Cell"  # by its id: python-docx would search all styles for its name
            line.paragraph_format.keep_with_next = i < together or None
            _write(line, cell.text, "Strong" if cell.mark == "new" else None)


def _widths(rows: list[list[Cell]]) -> list[float]:
    """In cm. If the page is too narrow, the widest columns give way, and their text wraps."""
    widths = [
        max(BOX if cell.mark == "blank" else max(1, 0.45 + EM * ems(cell.text)) for cell in column)
        for column in zip_longest(*rows, fillvalue=Cell())
    ]
    while sum(widths) > WIDTH:
        wide = max(widths) / 2
        widths = [width * 0.99 if width > wide else width for width in widths]
    return widths
