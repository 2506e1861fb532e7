"""The program that graphon starts for each plugin call. It passes the call to the test, and the answer back."""

import json
import os
import socket
import sys

if __name__ == "__main__":
    if sys.argv[1] == "extract":
        call = {"action": "extract", "data": None}
    else:
        call = {"action": sys.argv[sys.argv.index("-action") + 1], **json.load(sys.stdin)}
    with socket.create_connection(("127.0.0.1", int(os.environ["RELAY_PORT"]))) as connection:
        connection.sendall(json.dumps(call).encode() + b"\n")
        while answer := connection.recv(65536):
            sys.stdout.buffer.write(answer)
            sys.stdout.buffer.flush()
