"""Real JupyterLab in real Chromium, for the browser tests and the benchmark."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

# The shell is the same engine without the window's own parts, and needs a third less time.
PROGRAMS = map(shutil.which, ["chromium-headless-shell", "chromium"])
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, PROGRAMS), None)
COMMAND = Path(sys.executable).with_name("chemolab")
expect.set_options(timeout=30_000)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def cut_off(page, faults):
    """A page with no network, which must neither ask for one nor meet an error in a script."""
    page.context.set_offline(True)
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "request", lambda r: r.url.startswith(("file:", "data:", "blob:")) or faults.append(r.url)
    )
    return page


# The lesser rules take a third of axe's time, and their findings would be dropped.
GRAVE_FAULTS = """async (within) => {
  const lesser = axe._audit.rules.filter((rule) => ["minor", "moderate"].includes(rule.impact));
  const rules = Object.fromEntries(lesser.map((rule) => [rule.id, { enabled: false }]));
  return (await axe.run(within, { resultTypes: ["violations"], rules })).violations;
}"""


def serious_faults(page, within="body"):
    """What axe finds serious or critical, with where it is."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found = page.evaluate(GRAVE_FAULTS, within)
    return [
        (fault["id"], node["html"][:120], node["failureSummary"])
        for fault in found
        for node in fault["nodes"][:3]
        if fault["impact"] in ("serious", "critical")
    ]


def choose(page, menu, command):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(f".lm-Menu [data-command='{command}']").click()


OPEN = """async (path) => {
  await jupyterapp.restored;
  const { sessionContext } = await jupyterapp.commands.execute("docmanager:open", { path });
  await sessionContext.ready;
  await sessionContext.session.kernel.info;
}"""
CLOSE = """async () => {
  for (const tab of [...jupyterapp.shell.widgets("main")]) tab.dispose();
  await jupyterapp.serviceManager.sessions.shutdownAll();
  localStorage.clear();
}"""


@dataclass
class Lab:
    folder: Path
    info: dict

    @property
    def url(self):
        return self.info["url"]

    def write(self, name, *cells):
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        return name

    def open(self, page, name):
        """In the JupyterLab that the page already has, if any: it takes seconds to load."""
        if page.url.startswith(self.url):
            page.evaluate(CLOSE)
            page.evaluate(OPEN, name)
        else:
            page.goto(f"{self.url}lab/tree/{name}?reset&token={self.info['token']}")
        expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle")

    def run(self, page, name):
        """Open a notebook and choose Run All Cells, as a learner does."""
        self.open(page, name)
        choose(page, "Run", "runmenu:run-all")
        cells = sum(c.cell_type == "code" for c in nbformat.read(self.folder / name, 4).cells)
        prompts = [f"[{number + 1}]:" for number in range(cells)]
        expect(page.locator(".jp-CodeCell .jp-InputPrompt")).to_have_text(prompts, timeout=90_000)


@contextmanager
def serve(home, command=COMMAND, **variables):
    """`chemolab lab` on a copy of the course, with none of this user's Jupyter settings."""
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | variables | {name: str(home / name) for name in places}
    quiet = "lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings"
    settings = {
        quiet: {"fetchNews": "false", "checkForUpdates": False},
        "jupyter_lab_config.json": {"LabApp": {"expose_app_in_browser": True}},
    }
    for name, values in settings.items():
        path = home / "JUPYTER_CONFIG_DIR" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    with (home / "log").open("w") as log:
        arguments = [command, "lab", str(home / "course"), "--no-browser"]
        server = subprocess.Popen(arguments, env=environment, cwd=home, stdout=log, stderr=log)
    try:
        for _ in range(600):
            if "is running at" in (home / "log").read_text() or server.poll() is not None:
                break
            time.sleep(0.1)
        found = list(home.glob("JUPYTER_RUNTIME_DIR/jpserver-*.json"))
        assert found, (home / "log").read_text()
        yield Lab(home / "course", json.loads(found[0].read_text()))
    finally:
        server.terminate()
        server.wait(60)
