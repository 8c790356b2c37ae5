"""What Saxon and BaseX share: a query as the text that they run, and their answers."""
