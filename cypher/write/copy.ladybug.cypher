// Add the table $rows to the nodes with one label, or the relationships of one type.
COPY Source FROM $rows
