// Change the owner, stop a load that is running, and delete what the old owner published.
MATCH (stamp:GraphrecStamp)
SET stamp.owner = $owner, stamp.writer = CASE WHEN stamp.writer IS NOT NULL THEN $writer END
WITH stamp
CALL () { MATCH (:Author)-[listed:RECOMMENDED]->(:Paper) DELETE listed }
CALL () { MATCH (reader:Reader) DETACH DELETE reader }
