"""Serves the baseline on the port given, with the socket and uvicorn options of `tohit serve`."""

import os
import sys

import uvicorn
from django.core.asgi import get_asgi_application

from config.hosting import server
from config.hosting.database import migrate

from ..client import HOST

os.environ["DJANGO_SETTINGS_MODULE"] = f"{__package__}.settings"
application = get_asgi_application()
migrate()
config = uvicorn.Config(
    application,
    lifespan="off",
    ws="none",
    log_config=None,
    access_log=False,
    server_header=False,
    backlog=server.BACKLOG,
    timeout_keep_alive=30,
)
uvicorn.Server(config).run([server.listen(HOST, int(sys.argv[1]))])
