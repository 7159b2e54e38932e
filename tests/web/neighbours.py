"""The servers that stand beside a deployed gateway: a tile server, and nginx in front of it."""

import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cdgrs_cli.cluster.child import Child

_TILE = b'<svg xmlns="http://www.w3.org/2000/svg" width="256" height="256"/>'
_NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    server {
        listen %s;
        location /team/outings/ {
            proxy_pass http://%s/;
        }
    }
}
"""


@contextmanager
def tile_server():
    """Yield a server whose `requests` are the paths that were asked for, each with its Referer."""

    class Tiles(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append((self.path, self.headers["Referer"]))
            self.send_response(200)
            self.send_header("Content-Type", "image/svg+xml")
            self.end_headers()
            self.wfile.write(_TILE)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as server:
        server.requests, server.origin = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def reverse_proxy(nginx, folder, address, gateway_address):
    """Yield the page's URL, under a path prefix."""
    (folder / "nginx.conf").write_text(_NGINX % (address, gateway_address))
    command = [nginx, "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"]
    child = Child("nginx", command, dict(os.environ), folder / "nginx.log", address)
    try:
        child.start()
        yield f"http://{address}/team/outings/"
    finally:
        child.stop()
