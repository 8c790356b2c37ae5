"""What many crawls of the same pages cost, beside a packed git repository."""
