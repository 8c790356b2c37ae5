"""A Model Context Protocol server, through which an assistant uses a database's public methods."""
