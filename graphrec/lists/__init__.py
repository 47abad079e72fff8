"""From a person to a list with reasons, and from a list to text."""
