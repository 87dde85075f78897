"""Users' files as takes for the recognisers: folders of takes, and recordings with events."""
