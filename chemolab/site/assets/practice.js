// The site's host for answer sheets. Python marks in a worker, and this device keeps the work.
const main = document.querySelector("main");
const notice = document.querySelector(".cl-notice");
const words = notice.dataset;
const language = document.documentElement.lang.split("-")[0];

function load(name) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: name, onload, onerror }));
  });
}

// Resolves to a function that sends Python a request.
async function python() {
  const source = JSON.parse(document.querySelector("#cl-runtime").textContent);
  await Promise.all([new Promise(stored.whenReady), ...source.scripts.map(load)]);
  const worker = new Worker(URL.createObjectURL(new Blob([source.worker], { type: "text/javascript" })));
  const waiting = new Map();
  let count = 0;
  worker.onmessage = ({ data: { id, reply, error } }) => {
    waiting.get(id)[error ? "reject" : "resolve"](error ?? reply);
    waiting.delete(id);
  };
  worker.onerror = (error) => waiting.forEach(({ reject }) => reject(error.message));
  function post(message) {
    worker.postMessage({ id: ++count, ...message });
    return new Promise((resolve, reject) => waiting.set(count, { resolve, reject }));
  }
  await post({ parts: self.chemolabParts });
  delete self.chemolabParts;
  return (request) => post({ request });
}

const ready = python().then(
  (ask) => {
    main.dataset.marker = "ready";
    notice.textContent = stored.works() ? "" : words.sayUnsaved;
    return (self.askMarker = ask);
  },
  (error) => {
    console.warn(error);
    main.dataset.marker = "failed";
    notice.textContent = words.sayFailed;
    return new Promise(() => {});
  },
);

function host(place) {
  const { topic, first, html, pictures } = JSON.parse(place.querySelector("script").textContent);
  const solution = place.querySelector(".cl-solution");
  const name = (seed) => `practice ${topic} ${seed}`;
  let seed;
  let saved;
  let shown;
  let queue = Promise.resolve();
  const sheet = answerSheet(place.querySelector(".cl-form"), act);

  function act(action, typed) {
    sheet.wait(main.dataset.marker === "loading" && action ? words.sayWaiting : "");
    queue = queue.then(async () => {
      let wanted;
      if (action === "another") {
        wanted = Object.keys(pictures).map(Number).find((dealt) => dealt !== seed && !stored.get(name(dealt)));
        if (location.hash.startsWith(`#${topic}=`)) history.replaceState(null, "", location.href.split("#")[0]);
      }
      const from = action === "another" ? { seed: wanted } : { seed, saved: stored.get(name(seed)) ?? saved }; // another tab may have gone on
      try {
        const asked = { language, topic, action: action === "another" ? "" : action, typed: action === "another" ? {} : typed };
        const reply = await (await ready)({ ...asked, ...from, pictures: pictures[from.seed] });
        if (from.seed !== seed && action !== "another") return; // a link has opened another meanwhile
        if (reply.saved.seed !== seed) solution.replaceChildren();
        saved = reply.saved;
        seed = saved.seed;
        if (action) {
          stored.set(name(seed), saved);
          stored.set(`current ${topic}`, { seed, language, html: reply.html });
        }
        sheet.draw((shown = reply.html));
        if (reply.reel && !solution.firstChild) mountPlayer(solution, reply.reel, {}, () => {});
      } catch (error) {
        console.warn(error);
        sheet.wait(words.sayFault);
      }
    });
  }

  function open() {
    const linked = location.hash.match(new RegExp(`^#${topic}=(\\d{1,15})$`))?.[1];
    const current = stored.get(`current ${topic}`) ?? { seed: first, language, html };
    const wanted = linked ? Number(linked) : current.seed;
    if (linked) requestAnimationFrame(() => place.scrollIntoView());
    if (wanted === seed) return;
    seed = wanted;
    saved = stored.get(name(seed));
    solution.replaceChildren();
    const known = seed === current.seed && current.language === language ? current.html : seed === first && !saved ? html : null;
    shown = known;
    if (known) sheet.draw(known);
    else place.querySelector(".cl-form").textContent = words.sayWaiting;
    act("", {});
  }

  // Typing, too, makes this the question to come back to.
  place.addEventListener("input", () => shown && stored.set(`current ${topic}`, { seed, language, html: shown }));
  place.addEventListener("click", ({ target }) => {
    if (target.matches(".cl-title a")) navigator.clipboard?.writeText(target.href).then(() => sheet.wait(words.sayCopied), () => {});
  });
  addEventListener("hashchange", open);
  open();
}

main.dataset.marker = "loading";
notice.textContent = words.sayLoading;
stored.whenReady(() => document.querySelectorAll(".cl-practice").forEach(host));
