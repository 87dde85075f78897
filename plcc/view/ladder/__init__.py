"""Diagrams as pictures: still for a file, and with live power flow for the page."""
