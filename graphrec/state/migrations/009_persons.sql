-- A person's readers share their author records, so they are read together.
CREATE INDEX readers_by_person ON readers (json_extract(settings, '$.person'));
