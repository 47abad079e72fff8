"""The plain data that every layer shares: records, ids, names, tables and settings."""
