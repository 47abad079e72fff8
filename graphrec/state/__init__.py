"""state.db: readers, marks, tags, sign-ins and job history. All SQL is in this package."""
