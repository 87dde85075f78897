"""The Plc handle and the engines behind it."""

ENGINES = ("fast", "arm", "arm-interpreted")
