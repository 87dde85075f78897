"""Ladder drawings, and the page that shows a running PLC."""
