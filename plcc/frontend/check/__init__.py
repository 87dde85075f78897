"""Name and type checks, which emit typed IL as they go."""
