// Resolves with the milliseconds from the next key press, or choice from a menu,
// until the change in `output` is painted.
(output, type) => {
  const watched = ["img", ".cl-form", ".cl-now", ".cl-explorer", "output"].find((part) => output.querySelector(part));
  const state = () => {
    const part = output.querySelector(watched);
    if (watched === "img") return part?.complete ? part.src : null;
    return part?.innerHTML ?? null;
  };
  const before = state();
  window.painted = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("nothing was painted")), 10000);
    const start = (event) => {
      const look = () => {
        if (state() === null || state() === before) return requestAnimationFrame(look);
        // The frame after the one that holds the change begins once that one is drawn.
        requestAnimationFrame(() => resolve(performance.now() - event.timeStamp));
      };
      requestAnimationFrame(look);
    };
    addEventListener(type, start, { capture: true, once: true });
  });
}
