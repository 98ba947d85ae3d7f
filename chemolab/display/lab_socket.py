"""The connection from JupyterLab's server to the browser, for `chemolab lab`."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class Prompt(ZMQChannelsWebsocketConnection):
    """Sends each message at once. TCP would hold a view back for 40 ms while a dial is dragged."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()
