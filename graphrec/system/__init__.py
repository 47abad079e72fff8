"""What graphrec needs of the operating system: safe files, and memory given back."""
