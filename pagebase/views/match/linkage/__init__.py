"""Record linkage: from columns of text to entities, with no labels."""
