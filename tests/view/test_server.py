"""Who may use the page, and what happens when one misbehaves or goes away."""

import asyncio
import http.client
import signal
import socket
import subprocess
import sys
from itertools import repeat
from urllib.parse import urlsplit

import aiohttp
import pytest

import plcc
from plcc.controllers import Display
from plcc.diagnostics import Code, Place, error
from plcc.runtime.virtual_board import VirtualBoard
from plcc.toolchain import open_project
from plcc.view import serving
from plcc.view.messages import MAX_MESSAGE_BYTES
from tests.view.serving import HOMING, MOTOR, PATIENCE, eventually, on_a_board, served, simulated

PRESS = {"do": "press", "name": "Start", "down": True}


@pytest.fixture
def motor(serve):
    plc, probed = simulated(MOTOR)
    return plc, serve(plc, probed).url


def get(url, path=None, **headers):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=PATIENCE)
    connection.request("GET", path or parts.path, headers=headers)
    response = connection.getresponse()
    connection.close()
    return response


def talk(url, script, **options):
    """Runs `script(link)` on a WebSocket that is opened as the page's is."""

    async def run():
        given = {"origin": f"http://{urlsplit(url).netloc}"} | options
        async with (
            asyncio.timeout(PATIENCE),
            aiohttp.ClientSession() as session,
            session.ws_connect(url + "live", **given) as link,
        ):
            return await script(link)

    return asyncio.run(run())


async def frame_where(link, condition):
    while not condition(frame := await link.receive_json()):
        await link.send_json({"do": "alive", "drawn": 10**9})
    await link.send_json({"do": "alive", "drawn": 10**9})
    return frame


def test_the_page_is_on_loopback_under_a_strict_policy(motor):
    response = get(motor[1])
    assert urlsplit(motor[1]).hostname == "127.0.0.1"
    assert response.status == 200
    policy = response.getheader("Content-Security-Policy")
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("path", ["/", "/project.json", "/wrong/", "/wrong/main.js", "/%C3%A9/"])
def test_nothing_is_served_without_the_token(motor, path):
    assert get(motor[1], path).status == 403


def test_only_the_pages_own_files_are_served(motor):
    own = urlsplit(motor[1]).path
    assert get(motor[1], own + "main.js").status == 200
    assert get(motor[1], own + "..%2Fserver.py").status == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.other.example:80"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Host": "localhost:9000"}, 200),  # as through a tunnel
    ],
)
def test_host_and_origin_must_be_the_servers_own(motor, headers, status):
    assert get(motor[1], **headers).status == status


@pytest.mark.parametrize("origin", [None, "null", "http://other.example", "http://127.0.0.1:1"])
def test_a_socket_from_another_origin_is_refused_even_with_the_token(motor, origin):
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        talk(motor[1], lambda link: link.send_json(PRESS), origin=origin)


@pytest.mark.parametrize(
    "message",
    [
        "not JSON",
        '{"do": "format"}',
        '{"do": "speed", "factor": 0}',
        '{"do": "watch", "rungs": [-1]}',
        '{"do": "alive", "drawn": 0}' + " " * MAX_MESSAGE_BYTES,
    ],
    ids=["text", "order", "speed", "rung", "size"],
)
def test_a_bad_message_ends_its_connection_and_no_other(motor, message):
    async def script(link):
        await link.send_str(message)
        async for _ in link:
            pass
        return link.closed

    assert talk(motor[1], script)
    assert talk(motor[1], lambda link: link.receive_json())["running"]


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ({"do": "find", "name": "Nothing"}, "no variable Nothing"),
        ({"do": "press", "name": "Position", "down": True}, "no BOOL"),
        ({"do": "write", "name": "Position", "value": "far", "force": True}, "cannot hold"),
        ({"do": "write", "name": "x.homed", "value": "1", "force": False}, "part of an axis"),
        ({"do": "inject", "axis": "X", "fault": "gremlin", "present": True}, "no fault named"),
    ],
)
def test_an_order_that_cannot_be_obeyed_is_answered_with_its_cause(serve, order, cause):
    async def script(link):
        await link.send_json({"do": "watch", "instance": 9, "rungs": [99]})
        await link.send_json(order)
        return await frame_where(link, lambda frame: frame["replies"])

    (reply,) = talk(serve(*simulated(HOMING)).url, script)["replies"]
    assert cause in reply["refused"][0]["cause"]


def test_a_button_is_let_go_when_its_page_falls_silent(motor, monkeypatch):
    plc, url = motor

    async def script(link):
        await link.send_json(PRESS)
        await frame_where(link, lambda frame: frame["pressed"])
        assert plc["Start"]
        monkeypatch.undo()
        await asyncio.to_thread(eventually, lambda: not plc["Start"])
        return link.closed

    assert talk(url, script) is False


def test_the_shortest_click_is_seen_and_a_closed_switch_opens_for_it(motor):
    plc, url = motor

    async def script(link):
        for name in ("Stop", "Start"):
            await link.send_json({"do": "write", "name": name, "value": "1", "force": False})
        await link.send_json({"do": "watch", "names": ["Delay.IN"]})
        await link.send_json({"do": "control", "action": "pause"})
        for down in (True, False):
            await link.send_json({"do": "press", "name": "Stop", "down": down})
        await link.send_json({"do": "control", "action": "scan"})
        await frame_where(link, lambda f: f["values"].get("Main.Delay.IN") and not f["pressed"])

    talk(url, script)
    assert plc["Stop"]


def test_the_scope_has_the_speed_and_a_small_following_error_of_a_jog(serve):
    plc, probed = simulated(HOMING)
    plc["BackButton"] = True

    async def script(link):
        frame = await frame_where(link, lambda f: any(s[1] > 0.5 for s in f["samples"]))
        return next(sample for sample in frame["samples"] if sample[1] > 0.5)

    _, _, set, actual, set_speed, speed, behind, carriage = talk(serve(plc, probed).url, script)
    assert set_speed == pytest.approx(-50) and speed == pytest.approx(-50, abs=1)
    assert set - actual == pytest.approx(behind, abs=1e-4) and abs(behind) < 0.05
    assert carriage == pytest.approx(150 + actual, abs=0.03)


def test_a_boards_forces_end_with_the_command():
    async def script(link):
        await link.send_json({"do": "write", "name": "Warm", "value": "TRUE", "force": True})
        await frame_where(link, lambda frame: frame.get("forces"))

    with VirtualBoard(MOTOR) as board, plcc.connect(board.port, MOTOR) as plc:
        with served(plc, open_project([MOTOR], probed=True)) as page:
            talk(page.url, script)
            eventually(lambda: board.level("%QX0.1"))
        assert plc.forces == {}


def test_a_board_that_goes_dead_is_reported_and_found_again():
    async def script(link):
        board.power_off()
        lost = await frame_where(link, lambda frame: "lost" in frame)
        board.power_on()
        await frame_where(link, lambda frame: frame.get("running"))
        return lost["lost"][0]["cause"]

    with on_a_board(MOTOR) as (board, page):
        assert "answer" in talk(page.url, script)


def test_a_press_whose_answer_is_lost_is_undone(monkeypatch):
    plc, probed = simulated(MOTOR)

    def press_unanswered(name, value):
        plc.force(name, value)
        raise error(Code.PORT, Place(), "the board does not answer", "check the cable")

    async def script(link):
        await link.send_json(PRESS)
        return await frame_where(link, lambda frame: frame["replies"])

    monkeypatch.setattr(plc, "press", press_unanswered)
    with served(plc, probed) as page:
        frame = talk(page.url, script)
    assert not (frame["pressed"] or frame["forces"] or plc["Motor"])


def test_a_board_without_axes_pauses_and_takes_single_scans():
    async def script(link):
        await link.send_json({"do": "control", "action": "pause"})
        paused = await frame_where(link, lambda frame: frame.get("paused"))
        await link.send_json({"do": "control", "action": "scan"})
        await link.send_json({"do": "find", "name": "Motor"})
        stepped = await frame_where(link, lambda frame: frame["replies"])
        return stepped["scans"] - paused["scans"]

    with on_a_board(MOTOR) as (_, page):
        assert talk(page.url, script) == 1


def test_a_click_ends_on_a_board_whose_controller_never_waits_for_a_scan():
    async def script(link):
        await link.send_json({"do": "watch", "names": ["Motor"]})
        for down in (True, False):
            await link.send_json(PRESS | {"down": down})
        return await frame_where(
            link, lambda f: f.get("values", {}).get("Main.Motor") and not f["pressed"]
        )

    with on_a_board(MOTOR, repeat(Display())) as (_, page):
        assert talk(page.url, script)["time"] > 0


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = taken.getsockname()
        with pytest.raises(plcc.PlccError, match=f"cannot listen on 127.0.0.1:{address[1]}"):
            serving(*simulated(MOTOR), address)


def test_the_command_prints_its_address_first_and_ends_cleanly_when_told_to():
    command = [sys.executable, "-m", "plcc", "view", MOTOR]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            assert talk(url, lambda link: link.receive_json())["running"]
        finally:
            process.send_signal(signal.SIGTERM)
    assert process.returncode == 0
