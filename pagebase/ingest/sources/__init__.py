"""What users name as input: files, folders, URLs and lists of them, and BaseX databases."""
