// Goes before an export, to limit it to the papers from the place $first in the file on.
// Ladybug appends what it writes, and would check a list of ids against every row.
MATCH (p:Paper) WHERE offset(id(p)) >= $first
