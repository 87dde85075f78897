import plcc
from plcc.backend.firmware import link
from plcc.runtime.profile import Profile
from plcc.timing.budget import Budget
from plcc.toolchain import open_project
from tests.support import save

BOARDS = ("stm32vldiscovery", "bluepill")  # with no wait states, and with two

CONFIGURATION = """
CONFIGURATION Cell
  VAR_GLOBAL Shared : INT; {globals} END_VAR
  RESOURCE Cpu ON PLC {tasks} END_RESOURCE
END_CONFIGURATION
"""


def source(variables, body, before="", period="100ms", globals="", tasks=""):
    """The body starts on line 2, if `before` is one line."""
    tasks = tasks or f"TASK Cyclic(INTERVAL := T#{period}); PROGRAM Run WITH Cyclic : Main;"
    text = f"{before} PROGRAM Main VAR {variables} END_VAR\n{body}\nEND_PROGRAM"
    return save(text + CONFIGURATION.format(globals=globals, tasks=tasks), ".st")


def budget_of(path, board=None):
    project = open_project([path], board)
    return Budget(project.configured, project.machine, link(project.configured, project.machine))


class Timed:
    """A PLC on the chip, with its bounds and what its scans have taken."""

    def __init__(self, path, board=None):
        self.plc = plcc.load(path, engine="arm", board=board)
        self.budget = Budget(self.plc.program, self.plc.machine, self.plc.arm.firmware)
        self.profile = Profile(self.plc.arm)

    def scan(self, count=1, **values):
        for name, value in values.items():
            self.plc[name] = value
        for _ in range(count):
            self.plc.scan()
            self.profile.end_scan()
        return self

    def assert_within_bounds(self):
        assert 0 < self.profile.scan.most <= self.budget.scan
        assert 0 < self.profile.tick.most <= self.budget.tick
        assert self.profile.busy.most <= self.budget.busy
