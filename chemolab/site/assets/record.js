// The contents show what this device has kept of the student's practice.
function showRecord() {
  const attempts = stored.names("practice ").map(stored.get);
  for (const place of document.querySelectorAll("[data-topics]")) {
    const topics = place.dataset.topics.split(" ");
    const mastered = topics.filter((topic) => attempts.some((a) => a?.topic === topic && a.mastered));
    const isBegun = attempts.some((a) => topics.includes(a?.topic));
    place.textContent = isBegun ? place.dataset.sayMastered.replace("#", mastered.length) : "";
    place.classList.toggle("cl-mastered", mastered.length === topics.length);
  }
  const record = document.querySelector(".cl-record");
  for (const item of record.querySelectorAll("[data-mistake]")) {
    const count = attempts.filter((a) => a?.mistakes?.includes(item.dataset.mistake)).length;
    item.hidden = count < 2;
    item.style.order = -count;
    item.querySelector("small").textContent = record.dataset.sayCount.replace("#", count);
  }
  record.hidden = !record.querySelector("[data-mistake]:not([hidden])");
}

addEventListener("pageshow", () => stored.whenReady(showRecord));
