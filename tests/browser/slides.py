"""Turning through a lesson's slides, on the site or in JupyterLab, and measuring each."""

MEASURE = """async () => {
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame); // in which it is fitted again
  const all = (what) => [...document.querySelectorAll(`.cl-on-slide :is(${what})`)]
    .filter((part) => part.checkVisibility());
  const text = all("p, li, td, pre, header");
  const boxes = [...text, ...all("img, svg, table, .cl")].map((p) => p.getBoundingClientRect());
  const scrolling = all(`.cl-now, .cl-grids, .cl-formula, .cl-scrolls, table, pre, .cl-output,
    .jp-OutputArea-output`);
  const body = text.filter((part) => !part.matches(".cl-aside, .cl-key"));
  return {
    titles: all("header, h2, h3").map((title) => title.innerText),
    code: all(".cm-editor, .cl-code").length,
    bottom: Math.max(...boxes.map((box) => box.bottom)),
    right: Math.max(...boxes.map((box) => box.right)),
    cut: scrolling.some((part) => part.scrollWidth > part.clientWidth + 1) ||
      all(".cl-now, textarea").some((part) => part.scrollHeight > part.clientHeight + 1),
    type: Math.min(...body.map((part) => parseFloat(getComputedStyle(part).fontSize))),
  };
}"""
# The slide as it opens, at each of its player's next steps, and with its answers unfolded.
STATES = f"""async () => {{
  const measure = {MEASURE};
  const shown = (what) => document.querySelector(`.cl-on-slide:not(.cl-to-come) ${{what}}`);
  const found = [await measure()];
  for (let next; found.length < 12 && (next = shown("[data-do=forward][aria-disabled=false]")); ) {{
    next.click();
    found.push(await measure());
  }}
  for (let answer; (answer = shown("details:not([open], .cl-code)")); ) {{
    answer.open = true;
    found.push(await measure());
  }}
  return found;
}}"""
IS_LAST = "document.querySelector('[data-turn=forward]').ariaDisabled === 'true'"


def is_sound(found):
    fits = found["bottom"] <= 720 and found["right"] <= 1280 and not found["cut"]
    return fits and found["type"] >= 17 and len(found["titles"]) == 1 and not found["code"]


def turn_through(*pages):
    """For each page of 1280 by 720, at each slide and fragment: its title, and what does not fit.

    They are turned side by side, since most of the time goes in waiting for the screen.
    """
    stops, going = {page: [] for page in pages}, [*pages]
    while going:
        for page in going:
            page.evaluate(f"void (self.states = ({STATES})())")
        for page in [*going]:
            states, is_last = page.evaluate(f"async () => [await states, {IS_LAST}]")
            unsound = [found for found in states if not is_sound(found)]
            stops[page].append((" ".join(states[0]["titles"]), unsound[:1]))
            going.remove(page) if is_last else page.keyboard.press("ArrowRight")
    return [*stops.values()]
