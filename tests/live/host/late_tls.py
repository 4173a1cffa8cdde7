"""A server that listens at once, and loads libssl only on SIGUSR1.

Usage: late_tls.py PORT CERTIFICATE KEY
"""

import signal
import socket
import sys

port, certificate, key = sys.argv[1:]
signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGUSR1})
listener = socket.create_server(("", int(port)))
signal.sigwait({signal.SIGUSR1})

import ssl  # noqa: E402

context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain(certificate, key)
while True:
    client = context.wrap_socket(listener.accept()[0], server_side=True)
    client.recv(4096)
    client.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")
