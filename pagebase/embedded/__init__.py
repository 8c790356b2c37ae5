"""What a page holds for programs: the things that it declares, its scripts' data, its pictures.

Each reader takes an lxml element of a stored page, so queries and learners share them.
"""
