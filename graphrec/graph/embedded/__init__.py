"""The graph inside the home, on LadybugDB."""
