-- The owner's link has the person ''. Its token alone is kept, for `serve` to print at each start.
ALTER TABLE sign_in_links ADD COLUMN token TEXT;

-- Their readers are delivered nothing, and have no link_keys, until they get a new sign-in link.
CREATE TABLE revoked_people (
    person TEXT PRIMARY KEY
) WITHOUT ROWID;
