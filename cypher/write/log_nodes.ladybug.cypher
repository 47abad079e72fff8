// Add the table $rows as nodes. Unlike COPY, this writes to the log and leaves the file alone.
LOAD FROM $rows
CREATE (:Source {<each PROPERTY: PROPERTY, >id: id})
