"""The one way to start, talk to and end a worker process.

Workers are plain subprocesses, because multiprocessing either forks, which is unsafe beside
threads, or runs the user's script again. Requests and replies are pickles, sent over pipes.
"""
