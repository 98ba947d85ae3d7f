const get = (id) => document.getElementById(id);
const all = (within, selector) => [...within.querySelectorAll(selector)];
const fill = (words, values) => words.replace(/\{(\w+)\}/g, (_, name) => values[name]);
const data = JSON.parse(get("data").textContent);
const questions = get("questions");
const unsaved = {}; // by paper: what the browser refused to keep
const PADS = {
  number: { inputmode: "decimal", "data-keys": "−/√^()" },
  groups: { maxlength: 200, autocapitalize: "characters", "data-keys": "{}," },
  label: { autocapitalize: "characters" },
};
let entry = null;

const draft = () => ({ ...stored.get(`homework ${entry.paper}`), ...unsaved[entry.paper] });
const labelsOf = (part) => all(part, "[data-kind=label]");
const boxesOf = (part) => all(part, "input:not([data-kind=label])");
const placeOf = (box) => (box.type === "radio" ? box.name : box.id);

function typedIn(part) {
  const boxes = boxesOf(part);
  return boxes[0].type === "radio" ? [boxes.find((box) => box.checked)?.value ?? ""] : boxes.map((box) => box.value);
}

function openPaper() {
  entry = entryOf(data, get("id").value);
  get("unknown").hidden = Boolean(entry);
  if (!entry) return;
  questions.innerHTML = entry.html;
  for (const part of all(questions, ".cl-part")) {
    all(part, "[data-kind]").forEach((box, i) => {
      const settings = { id: `${part.name}.${i}`, maxlength: 80, autocomplete: "off", autocorrect: "off", spellcheck: false, enterkeyhint: "next" };
      for (const [name, value] of Object.entries({ ...settings, ...PADS[box.dataset.kind] })) box.setAttribute(name, value);
    });
  }
  get("whose").textContent = fill(get("whose").dataset.sayWhose, entry);
  get("id").value = "";
  get("door").hidden = true;
  get("paper").hidden = false;
  tellIfKept(stored.works());
  restore();
  get("whose").focus();
}

function closePaper() {
  entry = null;
  questions.textContent = get("text").value = "";
  get("paper").hidden = true;
  get("door").hidden = false;
}

function tellIfKept(kept) {
  get("forgetful").hidden = kept;
  get("kept").hidden = !kept;
}

function restore() {
  const typed = draft();
  for (const box of all(questions, "input")) {
    if (box.type === "radio") box.checked = typed[placeOf(box)] === box.value;
    else box.value = typed[placeOf(box)] ?? "";
  }
  all(questions, ".cl-part").forEach(refresh);
  get("ready").hidden = true;
}

function keep(box) {
  const typed = { ...draft(), [placeOf(box)]: box.value };
  const kept = stored.set(`homework ${entry.paper}`, typed);
  unsaved[entry.paper] = kept ? {} : typed;
  tellIfKept(kept);
  get("ready").hidden = true; // its text is out of date
}

// The columns take the rows' labels, and what cannot be read is said, but not while it is typed.
function refresh(part) {
  const labels = labelsOf(part);
  if (labels.length) all(part, "thead th").forEach((head, i) => (head.textContent = labels[i].value || labels[i].placeholder));
  const boxes = all(part, "[data-kind]");
  const faulty = boxes.filter((box) => box !== document.activeElement && isUnreadable(box));
  for (const box of boxes) box.setAttribute("aria-invalid", faulty.includes(box));
  part.querySelector(".cl-caution")?.remove();
  if (!faulty.length) return;
  const textContent = questions.getAttribute(`data-say-${faulty[0].dataset.kind}`);
  part.append(Object.assign(document.createElement("p"), { className: "cl-caution", textContent }));
}

function goesOnAfter(part) {
  const spares = all(part.parentElement, "[data-spare]");
  return spares.slice(spares.indexOf(part)).some((later) => !typedIn(later).every(isBlank));
}

function faultOf(part) {
  const blanks = typedIn(part).map(isBlank);
  if (boxesOf(part).some(isUnreadable)) return "unreadable";
  if (!blanks.includes(false)) return "spare" in part.dataset && !goesOnAfter(part) ? "" : "blank";
  if ("roomy" in part.dataset) {
    const boxes = boxesOf(part);
    const last = boxes[blanks.lastIndexOf(false)].closest("tr, label");
    blanks.length = boxes.indexOf(all(last, "input").pop()) + 1;
  }
  return blanks.includes(true) ? "partly" : "";
}

function listFaults() {
  const list = get("faults");
  list.textContent = "";
  for (const item of all(questions, ".cl-item")) {
    let faults = all(item, ".cl-part").map((part) => [part, faultOf(part)]);
    if (faults.length && faults.every(([part]) => typedIn(part).every(isBlank))) faults = [[faults[0][0], "untouched"]];
    for (const [part, fault] of faults.filter(([, fault]) => fault)) {
      const values = { question: item.dataset.title, step: part.querySelector("legend").textContent };
      const link = Object.assign(document.createElement("a"), { href: "#", textContent: fill(list.getAttribute(`data-say-${fault}`), values) });
      link.addEventListener("click", (event) => {
        event.preventDefault();
        const boxes = boxesOf(part);
        (boxes.find(isUnreadable) || boxes.find((box) => isBlank(box.value)) || boxes[0]).focus();
      });
      list.appendChild(document.createElement("li")).append(link);
    }
  }
  get("complete").hidden = list.children.length > 0;
}

function finish() {
  listFaults();
  const begun = all(questions, ".cl-part").filter((part) => !typedIn(part).every(isBlank));
  const steps = begun.flatMap((part) => [
    [part.name, ...typedIn(part)],
    [`${part.name}.labels`, ...labelsOf(part).map((box) => box.value)],
  ]);
  const text = handIn(entry.paper, steps.filter((step) => step.length > 1));
  get("text").value = text;
  URL.revokeObjectURL(get("save").href);
  get("save").href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  get("save").download = `${data.stem}_${entry.id}.txt`;
  get("copied").textContent = "";
  get("ready").hidden = false;
  get("ready").focus();
}

get("door").addEventListener("submit", (event) => {
  event.preventDefault();
  openPaper();
});
get("id").addEventListener("keydown", (event) => event.key === "Enter" && !isEnter(event) && event.preventDefault());
get("close").addEventListener("click", closePaper);
get("finish").addEventListener("click", finish);
get("copy").addEventListener("click", () => {
  get("text").select();
  get("text").setSelectionRange(0, get("text").value.length); // for Safari
  // navigator.clipboard needs https.
  get("copied").textContent = get("copied").dataset[document.execCommand("copy") ? "sayYes" : "sayNo"];
});
questions.addEventListener("input", ({ target }) => {
  keep(target);
  refresh(target.closest(".cl-part"));
});
// Late, so that a remark does not move a button from under the finger that is pressing it.
questions.addEventListener("focusout", ({ target }) => setTimeout(refresh, 300, target.closest(".cl-part")));
questions.addEventListener("keydown", (event) => {
  if (!isEnter(event) || !event.target.matches("input")) return;
  const boxes = all(questions, "input");
  (boxes[boxes.indexOf(event.target) + 1] || get("finish")).focus();
});
stored.whenReady(() => addEventListener("storage", ({ key }) => entry && key?.endsWith(entry.paper) && restore())); // from another tab
addEventListener("pageshow", ({ persisted }) => persisted && closePaper()); // Back may be someone else's
touchKeys(questions);
get("preview").hidden = true;
closePaper();
