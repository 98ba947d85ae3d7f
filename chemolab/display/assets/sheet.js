// Python draws the sheet. This sends it what is typed, and keeps the keyboard's place.
function typedIn(form) {
  const typed = {};
  for (const part of form.querySelectorAll("[data-part]")) {
    const boxes = [...part.querySelectorAll("input:not([type=radio])")];
    const chosen = part.querySelector("input:checked")?.value ?? "";
    typed[part.dataset.part] = boxes.length ? boxes.map((box) => box.value) : [chosen];
  }
  return typed;
}

// The next thing to do: an unreadable or empty box, an open choice, or else a wrong box.
function nextPlace(form) {
  const open = [...form.querySelectorAll("input")].find((input) =>
    input.type === "radio"
      ? !form.querySelector(`[name="${input.name}"]:checked`)
      : !input.value.trim() || input.closest(".cl-box-unreadable"),
  );
  return open ?? form.querySelector("[aria-invalid]");
}

export default {
  render({ model, el }) {
    let pressed = null;

    function draw() {
      el.innerHTML = model.get("html");
      if (pressed === null) return;
      const form = el.querySelector("form");
      const button = form.querySelector(`button[value=${pressed}]`);
      (pressed === "solution" ? button : (nextPlace(form) ?? button)).focus();
      pressed = null;
    }

    el.addEventListener("submit", (event) => {
      event.preventDefault();
      pressed = event.submitter?.value ?? "check";
      model.send({ action: pressed, typed: typedIn(event.target) });
    });
    // Inside a notebook, Enter in a box does not submit its form unasked.
    el.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
      event.preventDefault();
      event.target.form.requestSubmit();
    });
    // A verdict is about what was checked, and goes as soon as that is changed.
    el.addEventListener("input", ({ target }) => {
      target.removeAttribute("aria-invalid");
      target.closest("span")?.removeAttribute("class");
      target.removeAttribute("title");
      for (const remark of target.closest(".cl-step").querySelectorAll(".cl-remark")) {
        remark.classList.add("cl-outdated");
      }
    });
    model.on("change:html", draw);
    draw();
  },
};
