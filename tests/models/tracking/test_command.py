import csv
from pathlib import Path

import pytest

from plcc.cli import main
from plcc.models.video import read_frames, writing
from tests.models.tracking.test_tracker import GROUND, TARGET, pasted

BOX = ["--box", "40,60,40,48"]


@pytest.fixture
def track(tmp_path, monkeypatch, capsys):
    """Runs the command beside clip.avi, in which the target is gone from frame 20 to 29."""
    monkeypatch.chdir(tmp_path)
    with writing("clip.avi", fps=20) as add:
        for k in range(40):
            add(GROUND if 20 <= k < 30 else pasted(GROUND, (TARGET, 40 + k, 60)))

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["plcc", "track", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, "".join(capsys.readouterr())

    return run


def files():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("method", ["correlation", "plain"])
def test_each_frame_gets_a_row_and_a_drawing_and_lost_frames_get_no_box(track, method):
    status, said = track("clip.avi", *BOX, "--method", method)
    assert status == 0
    assert "30 of 40 frames" in said and "in frames 20-29" in said
    rows = list(csv.DictReader(Path("clip.track.csv").read_text().splitlines()))
    assert [float(row["time"]) for row in rows] == pytest.approx([k / 20 for k in range(40)])
    assert (rows[25]["found"], rows[25]["x"]) == ("0", "")
    assert [float(rows[39][name]) for name in "xywh"] == pytest.approx([79, 60, 40, 48], abs=4)
    drawn = read_frames("clip.track.mp4")
    assert len(drawn) == 40
    assert drawn[0][60, 45:75].mean(0) == pytest.approx((80, 255, 80), abs=60)


def test_the_video_can_be_left_out(track):
    assert track("clip.avi", *BOX, "--no-annotated", "-o", "boxes.csv")[0] == 0
    assert files() == ["boxes.csv", "clip.avi"]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["gone.mp4", *BOX], 1, "No such file"),
        (["clip.avi", "--box", "40,60,40"], 2, "four numbers"),
        (["clip.avi", "--box", "400,60,40,48"], 1, "outside the frame of 320 x 240"),
        (["clip.avi", *BOX, "--annotated", "clip.avi"], 1, "would replace"),
        (["clip.avi", *BOX, "--annotated", "clip.gif"], 1, "end it in one of"),
        (["clip.avi", *BOX, "-o", "boxes.mp4"], 2, "must end in .csv"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(track, arguments, status, cause):
    ended, said = track(*arguments)
    assert ended == status and cause in said
    assert files() == ["clip.avi"]


def test_a_video_that_breaks_off_writes_nothing(track):
    data = Path("clip.avi").read_bytes()
    Path("clip.avi").write_bytes(data[: len(data) // 2])
    status, said = track("clip.avi", *BOX)
    assert status == 1 and "breaks off" in said
    assert files() == ["clip.avi"]
