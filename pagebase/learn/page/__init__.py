"""One page tree and one path language for all learners."""
