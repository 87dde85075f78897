"""Naming and assessing a move from the silhouettes that a fixed camera sees."""

from plcc.models.silhouettes.background import silhouettes_of
from plcc.models.silhouettes.recognizer import SilhouetteRecognizer

__all__ = ["SilhouetteRecognizer", "silhouettes_of"]
