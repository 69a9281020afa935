"""A model on the loopback that finds one tool, calls it and stops, in each of three vendors' protocols."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FINISHED = "The job is finished."


def anthropic(request, tool, arguments):
    name = next((each["name"] for each in request.get("tools", ()) if each["name"].endswith(tool)), None)
    if not name and any(each["name"] == "ToolSearch" for each in request.get("tools", ())):
        name, arguments = "ToolSearch", {"query": f"daimon {tool}", "max_results": 5}
    if calls := name and f'"toolu_{name}"' not in json.dumps(request["messages"]):
        block = {"type": "tool_use", "id": f"toolu_{name}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": FINISHED}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": request["model"]}
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "tool_use" if calls else "end_turn"},
            "usage": usage,
        },
        {"type": "message_stop"},
    ]


def openai(request, tool, arguments):
    so_far = {each.get("type") for each in request["input"]}
    offered = [*request["tools"], *(found for each in request["input"] for found in each.get("tools", ()))]
    names = [{"name": each["name"]} for each in offered if each.get("name", "").endswith(tool)] + [
        {"namespace": group["name"], "name": tool}
        for group in offered
        if any(each["name"] == tool for each in group.get("tools", ()))
    ]
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": FINISHED}]}
    if names and "function_call_output" not in so_far:
        item = {"type": "function_call", "call_id": "call_2", "arguments": json.dumps(arguments), **names[0]}
    elif any(each["type"] == "tool_search" for each in offered) and "tool_search_output" not in so_far:
        item = {"type": "tool_search_call", "call_id": "call_1", "execution": "client"}
        item["arguments"] = {"query": tool}
    return [
        {"type": "response.created", "response": {"id": "resp_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "resp_1"}},
    ]


def gemini(request, tool, arguments):
    declared = [each for group in request.get("tools", ()) for each in group.get("functionDeclarations", ())]
    name = next((each["name"] for each in declared if each["name"].endswith(tool)), None)
    part = {"text": FINISHED}
    if name and '"functionResponse"' not in json.dumps(request["contents"]):
        # Gemini CLI adds this argument to every schema, so its model may well give it.
        part = {"functionCall": {"name": name, "args": arguments | {"wait_for_previous": True}}}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


PROTOCOLS = {"/messages": anthropic, "/responses": openai, ":streamGenerateContent": gemini}


@contextlib.contextmanager
def mock_model(tool, arguments):
    """Yields its address, and the list of requests that it got."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            path = self.path.partition("?")[0]
            body = self.rfile.read(int(self.headers["Content-Length"]))
            answer = next((answer for end, answer in PROTOCOLS.items() if path.endswith(end)), None)
            if not answer:
                return self.send_error(404)
            requests.append(json.loads(body))
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in answer(requests[-1], tool, arguments):
                kind = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{kind}data: {json.dumps(event)}\n\n".encode())
            return None

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()
