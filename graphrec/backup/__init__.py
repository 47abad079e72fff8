"""Export, import and repair of a whole home."""
