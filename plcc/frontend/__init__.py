"""From source files to typed IL."""

DIALECTS = ("standard", "openplc", "codesys")
