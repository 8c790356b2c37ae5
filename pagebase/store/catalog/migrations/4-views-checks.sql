-- JSON: the conditions that each of the view's rows must meet.
ALTER TABLE view_revisions ADD COLUMN checks TEXT NOT NULL DEFAULT '[]';
