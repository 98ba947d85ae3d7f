// On a page of its own the player has no kernel to report to, and takes the keys at once.
const main = document.querySelector("main");
mount(main, JSON.parse(document.getElementById("reel").textContent), {}, () => {});
main.querySelector(".cl-player").focus({ preventScroll: true });
