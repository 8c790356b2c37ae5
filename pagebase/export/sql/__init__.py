"""Tables in SQLite, PostgreSQL and MySQL or MariaDB.

`plan` matches the rows to a table's columns, `merge` brings the table up to date from a temporary
one, and a `Server` for each kind of database has the SQL in which they differ.
"""
