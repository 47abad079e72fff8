"""The methods, in NumPy and SciPy. They see no database, file or terminal."""
