"""A small picture for a lesson: the most colourful of its own figures, without the words."""

import json
import re
from base64 import b64decode, b64encode
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import Element, ParseError, SubElement, fromstring, tostring

from markupsafe import Markup
from PIL import Image

from chemolab.display.svg import compact
from chemolab.explain.drawing import COLOURS, INK

HEAVIEST = 80_000  # characters of SVG, since the contents hold one for each lesson
# Lines keep their width, or they would be too thin. A stroke with round ends is a dot.
LINES = '*:not([style*="linecap: round"]){vector-effect:non-scaling-stroke}'  # not said
REEL = re.compile(r'<div class="cl-reel"><script[^>]*>(.*?)</script>', re.DOTALL)
SWEPT = re.compile(r'<div class="cl cl-box cl-swept">\s*<script[^>]*>(.*?)</script>', re.DOTALL)


def thumbnail(outputs: list[dict[str, Any]]) -> str:
    """As an address for an <img>, or nothing if the lesson draws nothing."""
    if drawings := [svg for svg in _drawings(outputs) if len(svg) <= HEAVIEST]:
        best = max(drawings, key=lambda svg: sum(svg.count(c) ** 0.25 for c in COLOURS[:-1]))
        return _address("svg+xml", best.encode())
    for output in (output for output in outputs if "image/png" in output):
        try:
            picture = Image.open(BytesIO(b64decode(output["image/png"])))
            picture.thumbnail((400, 300))
        except OSError:
            continue
        picture.save(small := BytesIO(), "png")
        return _address("png", small.getvalue())
    return ""


def _address(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{b64encode(content).decode()}"


def _drawings(outputs: list[dict[str, Any]]) -> Iterator[str]:
    """The still figures, and each player's at its last step."""
    for output in outputs:
        found = [(output.get("image/svg+xml", ""), 0)]
        html = output.get("text/html", "")
        if explorer := SWEPT.match(html):
            kept = json.loads(explorer[1])
            html = "<svg".join(kept["pieces"][k] for k in next(iter(kept["views"].values())))
        if player := REEL.search(html):
            reel = json.loads(player[1])["reel"]
            scenes = re.findall(r'<svg role="img".*</svg>', reel["shell"], re.DOTALL)
            found += [(scene, reel["steps"][-1]) for scene in scenes]
        for svg, time in found:
            try:
                root = fromstring(re.sub(r' xmlns="[^"]*"|xlink:(?=href=)', "", svg))
            except ParseError:
                continue
            _prune(root, time)
            root.set("xmlns", "http://www.w3.org/2000/svg")
            root.set("style", f"color:{INK};--cl-paper:white")
            SubElement(root, "style").text = LINES
            yield compact(Markup(tostring(root, "unicode")))


def _prune(parent: Element, time: float) -> None:
    for part in [*parent]:
        _prune(part, time)
        steps = part.attrib.pop("data-steps", "0:inf")
        spans = [map(float, span.split(":")) for span in steps.split(",")]
        is_shown = any(start <= time < stop for start, stop in spans)
        if not is_shown or part.tag in ("text", "metadata") or (part.tag == "g" and not len(part)):
            parent.remove(part)
