"""nginx on loopback, serving folders and logging what it sends."""

import shutil
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import click

_CONFIGURATION = """
daemon off; master_process off; pid "{work}/nginx.pid"; error_log stderr crit;
events {{}}
http {{
  types {{ text/html html; text/plain txt; }}
  default_type application/octet-stream;
  log_format sent '$status $body_bytes_sent $sent_http_content_type $uri';
  access_log "{work}/access.log" sent;
  sendfile on; keepalive_requests 100000;
  client_body_temp_path "{work}"; proxy_temp_path "{work}"; fastcgi_temp_path "{work}";
  uwsgi_temp_path "{work}"; scgi_temp_path "{work}";
  server {{ listen 127.0.0.1:{port}; root "{work}/empty"; {locations} }}
}}
"""


class Sent(NamedTuple):
    status: int
    body_bytes: int
    content_type: str
    path: str


class Server(NamedTuple):
    starts: list[str]
    log: Path

    def take_log(self) -> list[Sent]:
        rows = (line.split(" ", 3) for line in self.log.read_text().splitlines())
        self.log.write_text("")
        return [Sent(int(status), int(size), kind, path) for status, size, kind, path in rows]


@contextmanager
def serving(folders: Sequence[Path], work: Path) -> Iterator[Server]:
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if program is None:
        raise click.ClickException("nginx is not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    locations = "".join(f'location /{n}/ {{ alias "{it}/"; }}' for n, it in enumerate(folders))
    configuration = work / "nginx.conf"
    configuration.write_text(_CONFIGURATION.format(work=work, port=port, locations=locations))
    with subprocess.Popen([program, "-e", "stderr", "-c", configuration]) as process:
        try:
            while not (work / "nginx.pid").exists():
                if process.poll() is not None:
                    raise click.ClickException("nginx did not start")
                time.sleep(0.01)
            starts = [f"http://127.0.0.1:{port}/{n}/index.html" for n in range(len(folders))]
            yield Server(starts, work / "access.log")
        finally:
            process.terminate()
