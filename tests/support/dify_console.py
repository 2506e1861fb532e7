"""A stand-in for Dify's console API, with the routes and replies that 1.16.1 gave `draftdeck dify install`."""

import base64
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import yaml

DECK = b"the trial deck"
PROVIDER = "draftdeck/draftdeck/draftdeck"


class RefusedError(Exception):
    pass


class FakeDify(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.version, self.features, self.knows_key, self.account = "1.16.1", {}, True, None
        self.plugins, self.credentials, self.apps, self.changes = {}, {}, {}, []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def import_app(self, text, app=None, name=None):
        content, app = yaml.safe_load(text), app or f"app{len(self.changes)}-{len(self.apps)}"
        held = self.apps.setdefault(app, {"id": app, "published": None})
        held["name"] = name or content["app"]["name"]
        held["draft"] = {**content["workflow"], "created_at": 0, "updated_at": 100 if "draft" in held else 0}
        return app

    def answer(self, method, route, query, body):
        match method, *route.removeprefix("/console/api/").removeprefix("workspaces/current/").split("/"):
            case "GET", "setup":
                return {"step": "finished" if self.account else "not_started"}
            case "GET", "init":
                return {"status": "finished"}
            case "GET", "system-features":
                return self.features
            case "POST", "setup":
                self.account = body["email"], body["password"]
            case "POST", "login":
                if (body["email"], base64.b64decode(body["password"]).decode()) != self.account:
                    raise RefusedError(f"Wrong: {body}")
            case "GET", "plugin", "list":
                listed = self.plugins.items()
                return {"plugins": [{"plugin_id": name, "plugin_unique_identifier": one} for name, one in listed]}
            case "POST", "plugin", "upload", "pkg":
                if not self.knows_key:
                    raise RefusedError("the plugin you want to install has a bad signature")
                return {"unique_identifier": re.search(rb"package (\S+)", body)[1].decode()}
            case "POST", "plugin", "install", "pkg":
                self.plugins.setdefault((new := body["plugin_unique_identifiers"][0]).partition(":")[0], new)
                return {"task_id": "task"}
            case "POST", "plugin", "upgrade", "github":
                new = body["new_plugin_unique_identifier"]
                self.plugins[new.partition(":")[0]] = new
                return {"task_id": "task"}
            case "GET", "plugin", "tasks", _:
                return {"task": {"status": "success"}}
            case "GET", "model-providers":
                held = {"current_credential_id": "provider" if "provider" in self.credentials else None}
                return {"data": [{"provider": PROVIDER, "custom_configuration": held}]}
            case "GET", "tool-provider", *_:
                return [{"id": "tools"}] if "tools" in self.credentials else []
            case _, ("model-providers" | "tool-provider") as kind, *_:
                name = "tools" if kind == "tool-provider" else "provider"
                if name in self.credentials and body.get("credential_id") != name:
                    raise RefusedError("That name is in use.")
                self.credentials[name] = body["credentials"]
            case "GET", "apps":
                return {"data": [app for app in self.apps.values() if query["name"][0] in app["name"]]}
            case "POST", "apps", "imports":
                app = self.import_app(body["yaml_content"], body.get("app_id"), body.get("name"))
                return {"status": "completed-with-warnings", "app_id": app}
            case "GET", "apps", app, *rest:
                return self.apps[app][{"draft": "draft", "publish": "published"}[rest[1]]] if rest else self.apps[app]
            case "POST", "apps", app, "workflows", "publish":
                self.apps[app]["published"] = body
            case "DELETE", "apps", app:
                del self.apps[app]
            case "POST", "files", "upload":
                return {"id": "file"}
            case "POST", "apps", _, "workflows", "draft", "run":
                data = {"status": "succeeded", "outputs": {"deck": [{"url": "http://api:5001/files/deck?sign=1"}]}}
                return f"event: ping\n\ndata: {json.dumps({'event': 'workflow_finished', 'data': data})}\n\n".encode()
            case "GET", "", "files", "deck":
                return DECK
            case _:
                raise RefusedError(f"No route {method} {route}")
        return {"result": "success"}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def _serve(self):
        url, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length") or 0))
        is_open = url.path.rpartition("/")[2] in ("setup", "init", "system-features", "login")
        try:
            if not is_open and self.headers.get("X-CSRF-Token") != "token":
                raise RefusedError("CSRF token is missing.")
            body = json.loads(body) if self.headers.get("Content-Type") == "application/json" else body
            status, reply = 200, self.server.answer(self.command, url.path, parse_qs(url.query), body)
        except RefusedError as error:
            status, reply = 400, {"message": str(error)}
        if self.command != "GET" and not url.path.endswith("/login"):
            self.server.changes.append(url.path)
        self.send_response(status)
        self.send_header("X-Version", self.server.version)
        if url.path.endswith("/login"):
            self.send_header("Set-Cookie", "csrf_token=token; Path=/")
        self.end_headers()
        self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

    do_GET = do_POST = do_PUT = do_DELETE = _serve
