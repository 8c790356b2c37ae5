"""From files and URLs to stored pages."""
