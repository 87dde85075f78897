"""Static bounds on the time that a firmware image takes. docs/timing.md gives the method."""
