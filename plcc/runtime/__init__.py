"""The Plc handle and the engines behind it."""
