"""The four controllers that come with plcc. They need the `models` extra."""
