// What stays on this device. A browser may refuse to keep anything.
const stored = {
  // Asked before its first frame, Chrome may give a page that is a file an empty store, which it then throws away.
  whenReady: (use) => requestAnimationFrame(use),
  get(name) {
    try {
      return JSON.parse(localStorage.getItem(`chemolab ${name}`));
    } catch {
      return null;
    }
  },
  set(name, value) {
    try {
      localStorage.setItem(`chemolab ${name}`, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  },
  names(start) {
    const all = stored.works() ? Object.keys(localStorage) : [];
    return all.filter((name) => name.startsWith(`chemolab ${start}`)).map((name) => name.slice(9));
  },
  works: () => stored.set("works", true),
};
