import cv2
import numpy as np
import pytest

from plcc.diagnostics import PlccError
from plcc.models import video
from plcc.models.video import CODECS, Video, read_frames, writing


def film(path, count=30, shape=(48, 64, 3), fps=25.0):
    """Frame k is noise around the grey level 8 k."""
    noise = np.random.default_rng(0)
    with writing(path, fps) as add:
        for k in range(count):
            add(np.clip(noise.normal(8 * k, 10, shape), 0, 255).astype(np.uint8))
    return path


@pytest.mark.parametrize("ending", [*CODECS, ".MP4"])
def test_a_written_video_reads_back_in_order_at_its_rate(tmp_path, ending):
    path = film(tmp_path / f"Übung 100%d{ending}", fps=30)
    with Video(path) as clip:
        assert (clip.width, clip.height, clip.fps, clip.length) == (64, 48, 30, 30)
        assert [frame.mean() for frame in clip] == pytest.approx(8 * np.arange(30), abs=5)
    assert list(tmp_path.iterdir()) == [path]


def test_grey_frames_with_odd_sides_lose_no_pixels(tmp_path):
    assert read_frames(film(tmp_path / "a.avi", shape=(47, 63)))[0].shape == (48, 64, 3)


@pytest.mark.parametrize(
    ("name", "content"), [("a.mp4", b""), ("a.mp4", b"x" * 999), ("a.txt", b"a note\n" * 999)]
)
def test_a_file_that_is_no_video_is_refused_without_noise(tmp_path, capfd, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(PlccError, match="not a video"):
        Video(tmp_path / name)
    assert capfd.readouterr().err == ""


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(PlccError, match=r"No such file.*\n.*gone\.mp4"):
        Video(tmp_path / "gone.mp4")


def test_a_camera_that_gives_nothing_is_named(monkeypatch):
    unplugged = cv2.VideoCapture()
    monkeypatch.setattr(cv2, "VideoCapture", lambda number: unplugged)
    with pytest.raises(PlccError, match=r"no picture\n.*camera 3"):
        Video(3)


def test_half_a_file_is_refused(tmp_path):
    path = film(tmp_path / "a.avi")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(PlccError, match=r"breaks off after \d+ of its 30 frames"):
        read_frames(path)


def test_a_video_too_long_to_keep_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(video, "MAX_KEPT_BYTES", 100_000)
    with pytest.raises(PlccError, match="LIMIT"):
        read_frames(film(tmp_path / "a.avi"))


def test_a_failure_while_writing_keeps_the_old_file(tmp_path):
    path = film(tmp_path / "a.mp4")
    with pytest.raises(PlccError, match="frame 1 differs in size"), writing(path) as add:
        add(np.zeros((48, 64), np.uint8))
        add(np.zeros((64, 48), np.uint8))
    assert len(read_frames(path)) == 30
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(("name", "cause"), [("a.gif", "end it in"), ("no/a.mp4", "cannot write")])
def test_a_bad_output_is_refused_before_the_first_frame(tmp_path, name, cause):
    with pytest.raises(PlccError, match=cause), writing(tmp_path / name):
        pytest.fail("the block ran")
