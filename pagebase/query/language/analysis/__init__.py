"""What can be told about an expression without evaluating it, parsed or planned."""
