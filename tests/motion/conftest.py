from tests.motion.twins import both_engines  # noqa: F401
