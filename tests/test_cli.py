import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from chemolab import cli
from chemolab.edition.copies import copy_edition
from chemolab.files import write_whole

COURSE = Path(__file__).parents[1]


@pytest.mark.parametrize("encoding", ["gbk", "cp1252"])
def test_redirected_output_loses_no_sign_and_no_name(tmp_path, encoding):
    (tmp_path / "a.csv").write_text("sample,x\n井一,-1\nb,2\nc,4\n", "utf-8")
    command = [Path(sys.executable).with_name("chemolab"), "solve", "autoscale", tmp_path / "a.csv"]
    said = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": encoding})
    assert "−1" in said.decode() and "井一" in said.decode()


def test_a_learner_inside_their_copy_gets_that_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli.default_folder() == COURSE  # a clone is its own copy
    monkeypatch.setattr(cli, "PACKAGED", cli.COURSE)
    folder = cli.default_folder()
    assert folder == tmp_path / "chemolab-course"
    copy_edition(COURSE, folder, "en")
    monkeypatch.chdir(folder / "notebooks")
    assert cli.default_folder() == folder


def test_a_file_that_cannot_be_written_is_known_by_its_own_name(tmp_path):
    with pytest.raises(OSError) as caught:
        write_whole(path := tmp_path / "gone/marks.csv", b"")
    assert caught.value.filename == str(path)


def test_a_folder_that_cannot_be_made_is_one_line(tmp_path):
    (tmp_path / "file").touch()
    result = CliRunner().invoke(cli.app, ["lab", str(tmp_path / "file")])
    assert result.exit_code == 1
    assert result.output.startswith("Cannot put the course in")
