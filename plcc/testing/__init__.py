"""The pytest plugin. pytest loads `plugin` in every run, and the rest only for a test of a PLC."""
