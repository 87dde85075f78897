"""From source files to typed IL."""
