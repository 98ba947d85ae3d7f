// One choice holds for every page. Going back may bring up a page from before it was made.
const showCode = document.querySelector("[data-code]");
function foldCode(open) {
  showCode.checked = open;
  for (const code of document.querySelectorAll(".cl-code:not(.cl-shown)")) code.open = open;
}
if (showCode) {
  const recall = () => stored.works() && showCode.checked !== !!stored.get("code") && foldCode(!showCode.checked);
  showCode.addEventListener("change", () => {
    stored.set("code", showCode.checked);
    foldCode(showCode.checked);
  });
  stored.whenReady(recall);
  addEventListener("pageshow", () => stored.whenReady(recall));
}

const bar = document.querySelector(".cl-bar");
const readingLine = () => bar.getBoundingClientRect().bottom + 8;

// The list of sections marks the one that is being read.
const sections = document.querySelector(".cl-sections");
if (sections) {
  const links = [...sections.querySelectorAll("a")];
  const headings = links.map((link) => document.getElementById(link.getAttribute("href").slice(1)));
  function mark() {
    const at = headings.findLastIndex((heading) => !heading || heading.getBoundingClientRect().top < innerHeight / 4);
    links.forEach((link, k) => (link.ariaCurrent = k === at ? "location" : null));
  }
  mark();
  addEventListener("scroll", mark, { passive: true });
  sections.addEventListener("click", () => sections.togglePopover(false));
}

// The editions have the same cells, so the other opens as far into the same one: #at-12.50.
const cells = [...document.querySelectorAll(".cl-cell")];
for (const link of document.querySelectorAll("[data-switch]")) {
  link.addEventListener("click", () => {
    const boxes = cells.map((cell) => cell.getBoundingClientRect());
    const at = boxes.findIndex((box) => box.height && box.bottom > readingLine());
    const into = at < 0 ? 0 : Math.max(0, Math.min(0.99, (readingLine() - boxes[at].top) / boxes[at].height));
    link.hash = at + into > 0 ? `at-${(at + into).toFixed(2)}` : "";
  });
}
function goToPlace() {
  const place = Number(location.hash.match(/^#at-([\d.]+)$/)?.[1]);
  const box = cells[Math.floor(place)]?.getBoundingClientRect();
  if (!box) return;
  history.replaceState(null, "", location.href.split("#")[0]); // or a reload would come back here
  scrollBy(0, box.top + (place % 1) * box.height - readingLine());
}
addEventListener("load", () => stored.whenReady(goToPlace)); // by when the players, the sheets and the pictures have their heights
