"""Reads ST and IL text."""
