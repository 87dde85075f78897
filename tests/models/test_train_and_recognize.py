import re
import shutil

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from plcc.cli import commands
from plcc.diagnostics import PlccError
from plcc.models.video import writing
from tests.models.silhouettes.actors import film, perform

HEADER = "time,ax,ay,az"
PUNCHES = {"jab": (1, 0, 0.3), "hook": (0, 1, -0.5), "$cut^$": (-0.4, 0, 1)}
REST = np.tile([0.0, 0, 9.8], (70, 1))


def plcc(*arguments):
    result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
    return result.output


def noisy(samples, seed):
    return samples + np.random.default_rng(seed).normal(0, 0.2, samples.shape)


def punch(name, seed):
    t = np.linspace(0, 1, 50 + 2 * (seed % 5))[:, None]
    return noisy(REST[0] + (8 + seed % 3) * np.sin(2 * np.pi * t) * PUNCHES[name], seed)


def save(path, samples, header=HEADER, interval=0.02):
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = np.c_[np.arange(len(samples)) * interval, samples]
    np.savetxt(path, rows, "%.3f", ",", header=header, comments="")
    return path


def bout(names, seed):
    pieces, events = [noisy(REST, seed)], []
    for n, name in enumerate(names, seed + 1):
        start, move = sum(map(len, pieces)), punch(name, n)
        events.append((start, start + len(move), name))
        pieces += [move, noisy(REST, 100 + n)]
    return np.concatenate(pieces), events


def record(path, masks, fps=25):
    path.parent.mkdir(parents=True, exist_ok=True)
    with writing(path, fps) as add:
        for frame in film(masks):
            add(frame)
    return path


@pytest.fixture(scope="module")
def gym(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gym")
    for name in PUNCHES:
        for seed in range(6):
            save(folder / "punches" / name / f"{'abc'[seed % 3]}_{seed}.csv", punch(name, seed))
    (folder / "report").write_text(plcc("train", folder / "punches", "--plot", folder / "c.svg"))
    return folder


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    for move in ("jack", "walk"):
        for seed in range(3):
            record(folder / "clips" / move / f"{seed}.mp4", perform(move, seed, frames=36))
    assert "6 of 6 right" in plcc("train", folder / "clips")
    return folder


def test_training_reports_validation_and_denoising_and_draws_names_as_text(gym):
    report = (gym / "report").read_text()
    assert "5-fold cross-validation: 18 of 18 right" in report
    assert re.search(r"SNR \d+\.\d dB, MSE 0\.0\d+", report)
    assert "$cut^$" in (gym / "c.svg").read_text()


def test_validation_by_person_has_a_fold_for_each(gym, tmp_path):
    report = plcc(
        "train", gym / "punches", "--by-person", "--method", "plain", "-o", tmp_path / "m"
    )
    assert "3-fold cross-validation by person" in report


def test_a_learner_is_told_the_score_and_the_phase(gym, tmp_path):
    faulty = punch("jab", 10)
    faulty[-9:, 1] += 8
    files = save(tmp_path / "good.csv", punch("jab", 10)), save(tmp_path / "bad.csv", faulty)
    _, good, bad = plcc("recognize", gym / "punches.model", *files, "--as", "jab").splitlines()
    assert good.split()[1] == "jab" and int(good.split()[2]) > 70
    assert "finish, acceleration y" in bad and int(bad.split()[2]) < 30


def test_labelled_takes_are_counted(gym):
    assert "18 of 18 right" in plcc("recognize", gym / "punches.model", gym / "punches")


@pytest.mark.parametrize(("header", "order"), [("Time,AZ,AX,AY", [2, 0, 1]), ("", [0, 1, 2])])
def test_channels_are_matched_by_name_or_else_by_order(gym, tmp_path, header, order):
    take = save(tmp_path / "t.csv", punch("hook", 9)[:, order], header)
    assert " hook " in plcc("recognize", gym / "punches.model", take)


@pytest.mark.parametrize(("header", "unit"), [("start,end,label", 0.02), ("From,To,Move", 1)])
def test_moves_are_learned_from_a_marked_recording_and_found_in_another(tmp_path, header, unit):
    samples, events = bout(["jab", "hook"] * 5, 0)
    rows = [f"{start * unit:g},{end * unit:g},{name}" for start, end, name in events]
    (tmp_path / "events.csv").write_text("\n".join([header, *rows]))
    plcc("train", save(tmp_path / "bout.csv", samples), "--events", tmp_path / "events.csv")
    samples, events = bout(["hook", "hook", "jab"], 20)
    table = plcc(
        "recognize", tmp_path / "bout.model", save(tmp_path / "new.csv", samples), "--find"
    )
    found = re.findall(r" (\d+)-\d+ \(at .*?\) +(\w+)", table)
    assert [name for _, name in found] == ["hook", "hook", "jab"]
    assert [int(start) for start, _ in found] == pytest.approx([e[0] for e in events], abs=12)


def test_a_search_at_another_sample_rate_is_refused_but_another_unit_is_not(gym, tmp_path):
    samples, model = bout(["jab"], 0)[0], gym / "punches.model"
    assert " jab " in plcc("recognize", model, save(tmp_path / "a", samples, interval=20), "--find")
    with pytest.raises(PlccError, match="2 times the sample rate"):
        plcc("recognize", model, save(tmp_path / "b", samples, interval=0.01), "--find")


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        ("start,end,label\n100,200,jab", "could be counted in samples or in time"),
        ("start,end,label\n100,99999,jab", "the events run from 100 to 99999"),
        ("start,end,label\n200,100,jab", "event 1 does not end after it starts"),
        ("start,end,label\n10,60,jab\n100,200,", "event 2 has no label"),
        ("start,duration,label\n100,50,jab", "head three columns start, end, label"),
        ("start_frame,end_frame,label\n100,102,jab", "the event at sample 100 is too short"),
    ],
)
def test_unclear_events_are_refused(tmp_path, events, cause):
    recording = save(tmp_path / "bout.csv", bout(["jab"] * 3, 0)[0], interval=20)
    (tmp_path / "events.csv").write_text(events)
    with pytest.raises(PlccError, match=cause):
        plcc("train", recording, "--events", tmp_path / "events.csv")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no column of numbers"),
        (f"{HEADER}\n0,1,2,3\n1,2,3,4", "too short"),
        (HEADER + "\n0,1,2,3" * 20 + "\n1,NaN,2,3", "in ax, 'NaN'"),
        ("1,2\n" * 20, "has 2 channels, not 3"),
        ("time,x,y,z" + "\n0,1,2,3" * 20, "ax, ay, az are not among"),
        (HEADER + "\n5,1,2,3" * 20 + "\n4,1,2,3", "time runs backwards after 5"),
    ],
)
def test_a_bad_take_is_named_and_no_model_is_written(gym, tmp_path, text, cause):
    shutil.copytree(gym / "punches", tmp_path / "takes")
    (tmp_path / "takes/jab/z.csv").write_text(text)
    with pytest.raises(PlccError, match=rf"(?s){cause}.*z\.csv"):
        plcc("train", tmp_path / "takes")
    assert not (tmp_path / "takes.model").exists()


@pytest.mark.parametrize("option", ["--closest", "--find"])
def test_a_file_in_g_is_refused_by_a_model_in_metres(gym, tmp_path, option):
    take = save(tmp_path / "g.csv", bout(["jab"], 0)[0] / 9.81)
    with pytest.raises(PlccError, match=r"(?s)times smaller.*g\.csv"):
        plcc("recognize", gym / "punches.model", take, option)


def test_a_training_take_in_another_unit_is_named(tmp_path):
    for seed, unit in enumerate([1, 9.81]):
        save(tmp_path / f"takes/jab/{seed}.csv", punch("jab", seed) * unit)
    with pytest.raises(PlccError, match=r"(?s)another unit.*1\.csv"):
        plcc("train", tmp_path / "takes")


def test_a_gyro_in_degrees_is_pointed_out_to_a_model_in_radians(tmp_path):
    header, take = f"{HEADER},gx,gy,gz", np.c_[punch("jab", 0), punch("hook", 0) - REST[0]]
    plcc("train", save(tmp_path / "takes/jab/1.csv", take, header).parents[1])
    degrees = save(tmp_path / "new.csv", take * np.repeat([1, 57.3], 3), header)
    assert "gyro is about 57 times larger" in plcc("recognize", tmp_path / "takes.model", degrees)


def test_a_recording_that_is_given_as_one_take_is_pointed_to_find(gym, tmp_path):
    recording = save(tmp_path / "bout.csv", bout(["jab", "hook"], 0)[0])
    assert "add --find" in plcc("recognize", gym / "punches.model", recording)


def test_an_output_never_replaces_a_take(gym):
    with pytest.raises(PlccError, match="would replace another file"):
        plcc("train", gym / "punches", "-o", gym / "punches/jab/a_0.csv")


def test_takes_that_nothing_names_are_refused(gym):
    with pytest.raises(PlccError, match="nothing names this file's move"):
        plcc("train", gym / "punches/jab")


def test_a_video_at_twice_the_frame_rate_is_named(studio, tmp_path):
    video = record(tmp_path / "new.avi", perform("jack", 10, frames=72, period=32), fps=50)
    assert re.search(r"jack +[89]\d", plcc("recognize", studio / "clips.model", video))


def test_a_long_video_is_cut_at_its_events(studio, tmp_path):
    masks = np.concatenate([perform("walk", 10, frames=40), perform("jack", 10, frames=40)])
    (tmp_path / "events.txt").write_text("0.0\t1.6\twalk\n1.6\t3.2\tjack\n")
    cv2.imwrite(str(tmp_path / "empty.png"), film(masks[:1] & False)[0])
    options = "--events", tmp_path / "events.txt", "--background", tmp_path / "empty.png"
    video = record(tmp_path / "long.mp4", masks)
    assert "2 of 2 right" in plcc("recognize", studio / "clips.model", video, *options)


def test_a_broken_or_empty_video_is_refused(studio, tmp_path):
    (tmp_path / "broken.mp4").write_bytes(b"not a video")
    with pytest.raises(PlccError, match="not a video that can be read"):
        plcc("recognize", studio / "clips.model", tmp_path / "broken.mp4")
    nobody = record(tmp_path / "nobody.mp4", perform("jack") & False)
    with pytest.raises(PlccError, match=r"(?s)0 frames show a figure.*nobody\.mp4"):
        plcc("recognize", studio / "clips.model", nobody)


def test_the_wrong_kind_of_model_is_refused(gym, studio):
    with pytest.raises(PlccError, match="holds a MoveRecognizer, and videos need a Silhouette"):
        plcc("recognize", gym / "punches.model", studio / "clips")
