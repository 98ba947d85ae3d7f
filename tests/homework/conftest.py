import pytest

from tests.homework.classroom import Classroom, plan


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)


@pytest.fixture
def scaling(room):
    """Three students, with two questions of 10 points. Autoscaling has 13 cells."""
    room.assign(plan("autoscaling", "manhattan"))
    return room
