"""A row for each page that is about one thing of a vocabulary, with no examples."""
