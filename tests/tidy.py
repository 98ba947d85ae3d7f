"""Strip the notebooks of all but their pinned text: uv run python -m tests.tidy"""

from pathlib import Path

import nbformat

COURSE = Path(__file__).parents[1]
NOTEBOOKS = sorted([*COURSE.glob("notebooks/*.ipynb"), *COURSE.glob("exercises/*.ipynb")])


def tidied(path):
    notebook = nbformat.read(path, 4)
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        if "nbval-check-output" not in cell.metadata.get("tags", []):
            cell.outputs, cell.execution_count = [], None
        for output in cell.outputs:
            if "data" in output:
                output.data = {"text/plain": output.data["text/plain"]}
    return notebook


if __name__ == "__main__":
    for path in NOTEBOOKS:
        nbformat.write(tidied(path), path)
