-- A digest of the revisions, corrections and decisions that a run went by.
ALTER TABLE runs ADD COLUMN rules TEXT;
