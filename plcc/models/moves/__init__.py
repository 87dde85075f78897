"""Recognising martial-arts and sports moves from a worn accelerometer and gyro."""

from plcc.models.moves.recognizer import MoveRecognizer
from plcc.models.moves.signals import Denoised, denoise
from plcc.models.moves.stream import Event, MoveStream

__all__ = ["Denoised", "Event", "MoveRecognizer", "MoveStream", "denoise"]
