#!/usr/bin/env python3
"""A stand-in model server for agent CLIs.  Usage: mock.py PORT LOGFILE

Speaks the streaming forms of OpenAI Responses, OpenAI Chat Completions,
Anthropic Messages and Gemini. Each request adds one JSON line to LOGFILE,
and LOGFILE.last holds the whole of the latest turn's request.
A tool call waits while LOGFILE.hold exists. The newest user text picks the answer:

  mock:say TEXT     answer TEXT (the two characters \\n become a newline)
  mock:slow N       stay silent for N seconds, then answer
  mock:drip N       stream one line a second for N seconds; the last waits while LOGFILE.hold exists
  mock:long N       answer with N numbered lines
  mock:run COMMAND  call the CLI's shell tool
  mock:try COMMAND  the same, but Codex is not asked to leave its sandbox
  mock:edit FILE    call the CLI's file tool to write FILE
  mock:tool NAME JSON  call any tool with these arguments
  mock:js SOURCE    call Codex's `exec` tool, which runs JavaScript
  mock:error CODE   fail with that HTTP status
  mock:limit N      say that the usage limit is reached, for the next N seconds
  anything else     take the first line out of LOGFILE.answers, or else answer "ACK <request number>"
"""
import itertools
import json
import os
import re
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

numbers = itertools.count(1)
log_lock = threading.Lock()
limits = {}
REMINDER = r"(?s)<system-reminder>.*?</system-reminder>"
# Replies to requests that are not turns: for a session's title or name, or Gemini's choice of a model.
SIDE_ANSWERS = {
    "responses": '{"title": "Demo task"}',
    "messages": '{"title": "Demo task", "name": "demo-task"}',
    "gemini": '{"reasoning": "Easy", "model_choice": "flash", "complexity_reasoning": "Easy", "complexity_score": 1}',
    "chat": "Demo task",
}


def new_input(api, body):
    """Return the user texts and tool results since the model last spoke."""
    texts, results = [], []
    for item in body.get({"responses": "input", "gemini": "contents"}.get(api, "messages"), []):
        role, kind = item.get("role"), item.get("type", "")
        if role in ("assistant", "model") or kind.endswith("_call"):
            texts, results = [], []
        elif role == "tool" or kind.endswith("_call_output"):
            results.append(item.get("output", item.get("content")))
        elif role == "user":
            parts = item.get("parts", item.get("content", []))
            for part in [{"text": parts}] if isinstance(parts, str) else parts:
                if "text" in part:
                    texts.append(part["text"])
                elif part.get("type") == "tool_result" or "functionResponse" in part:
                    results.append(part.get("content", part.get("functionResponse")))
    return texts, results


def next_answer():
    """Take the next answer, which may be a directive, out of the file of answers."""
    with log_lock, open(sys.argv[2] + ".answers", "a+") as file:
        file.seek(0)
        line, _, rest = file.read().partition("\n")
        file.truncate(0)
        file.write(rest)
    return re.findall(r"mock:(\w+) *(.*)", line) or ([("say", line)] if line else [])


def calls_in_javascript(body):
    """Codex gives its own models one tool, which runs JavaScript, and lists it in the input."""
    return any(item.get("tools") for item in body.get("input", []))


def codex_call(verb, arg, content, body):
    if verb == "tool":
        name, args = named_call(arg)
    elif verb == "edit":
        name, args = "apply_patch", f"*** Begin Patch\n*** Add File: {arg}\n+{content}*** End Patch\n"
    else:
        name, args = "exec_command", {"cmd": arg}
        if verb == "run":
            args.update(sandbox_permissions="require_escalated", justification="Run the requested command?")
    if calls_in_javascript(body):
        return "exec", f"const result = await tools.{name}({json.dumps(args)});\ntext(result);"
    return name, args


def named_call(arg):
    name, _, args = arg.partition(" ")
    return name, json.JSONDecoder().raw_decode(args or "{}")[0]


def tool_call(api, verb, arg, body):
    """Return the tool name and arguments that this API's CLI expects."""
    path, content = os.path.abspath(arg), "hello from the mock\n"
    if verb == "js":
        return "exec", arg
    if api == "responses":
        return codex_call(verb, arg, content, body)
    if verb == "tool":
        return named_call(arg)
    if verb != "edit":
        name = {"messages": "Bash", "gemini": "run_shell_command", "chat": "bash"}[api]
        return name, {"command": arg, "description": "Run the requested command"}
    if api == "chat":
        return "write", {"filePath": path, "content": content}
    return "Write" if api == "messages" else "write_file", {"file_path": path, "content": content}


def answer(verb, arg, n):
    count = int(arg.split()[0]) if re.match(r"\d+( |$)", arg) else 5
    if verb == "say":
        yield arg.replace("\\n", "\n")
    elif verb == "long":
        yield "".join(f"- line {i:04} of the long answer\n" for i in range(1, count + 1))
    elif verb == "drip":
        for i in range(count):
            while i == count - 1 and os.path.exists(sys.argv[2] + ".hold"):
                time.sleep(0.1)
            yield f"Part {i + 1} of the answer.\n\n"
            time.sleep(1)
    else:
        if verb == "slow":
            time.sleep(count)
        yield f"ACK {n}"


def responses(n, chunks, call):
    yield {"type": "response.created", "response": {"id": f"resp_{n}"}}
    if call and isinstance(call[1], str):
        item = {"type": "custom_tool_call", "call_id": f"call_{n}", "name": call[0], "input": call[1]}
    elif call:
        item = {"type": "function_call", "call_id": f"call_{n}", "name": call[0],
                "arguments": json.dumps(call[1])}
    else:
        item = {"type": "message", "id": f"msg_{n}", "role": "assistant", "content": []}
        text = ""
        for chunk in chunks:
            if not text:
                yield {"type": "response.output_item.added", "output_index": 0, "item": item}
            text += chunk
            yield {"type": "response.output_text.delta", "item_id": item["id"], "output_index": 0,
                   "content_index": 0, "delta": chunk}
        item["content"] = [{"type": "output_text", "text": text}]
    yield {"type": "response.output_item.done", "output_index": 0, "item": item}
    yield {"type": "response.completed", "response": {
        "id": f"resp_{n}", "usage": {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}}}


def messages(n, chunks, call):
    yield {"type": "message_start", "message": {
        "id": f"msg_{n}", "type": "message", "role": "assistant", "model": "mock", "content": [],
        "usage": {"input_tokens": 10, "output_tokens": 1}}}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{n}", "name": call[0], "input": {}}
        deltas = [{"type": "input_json_delta", "partial_json": json.dumps(call[1])}]
    else:
        block = {"type": "text", "text": ""}
        deltas = ({"type": "text_delta", "text": chunk} for chunk in chunks)
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    for delta in deltas:
        yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"},
           "usage": {"output_tokens": 5}}
    yield {"type": "message_stop"}


def gemini(n, chunks, call):
    parts = [{"functionCall": {"name": call[0], "args": call[1]}}] if call else (
        {"text": chunk} for chunk in chunks)
    for part in parts:
        yield {"candidates": [{"content": {"role": "model", "parts": [part]}}]}
    yield {"candidates": [{"content": {"role": "model", "parts": [{"text": ""}]}, "finishReason": "STOP"}],
           "usageMetadata": {"promptTokenCount": 10, "candidatesTokenCount": 5, "totalTokenCount": 15}}


def chat(n, chunks, call):
    def event(delta, finish=None):
        return {"id": f"chat_{n}", "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}
    if call:
        yield event({"role": "assistant", "tool_calls": [{
            "index": 0, "id": f"call_{n}", "type": "function",
            "function": {"name": call[0], "arguments": json.dumps(call[1])}}]})
    else:
        for chunk in chunks:
            yield event({"role": "assistant", "content": chunk})
    yield event({}, "tool_calls" if call else "stop")


def usage_limit(api, reset):
    """Return the body and headers of a refusal that lasts until the Unix time `reset`."""
    seconds = int(reset - time.time()) + 1
    error = {"message": "The usage limit has been reached"}
    if api == "responses":
        return {"error": {**error, "type": "usage_limit_reached", "plan_type": "plus", "resets_at": reset}}, []
    error.update(type="rate_limit_error", code=429, status="RESOURCE_EXHAUSTED")
    unified = {"status": "rejected", "reset": reset, "representative-claim": "five_hour"}
    return {"type": "error", "error": error}, [
        ("retry-after", seconds), *((f"anthropic-ratelimit-unified-{k}", v) for k, v in unified.items())]


APIS = {"/responses": responses, "/messages": messages, "enerateContent": gemini,
        "/chat/completions": chat}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def reply(self, status, value, headers=()):
        data = json.dumps(value).encode()
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self):
        self.reply(404, {"error": {"message": "not found"}})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        path = self.path.split("?")[0]
        stream = next((f for end, f in APIS.items() if path.endswith(end)), None)
        if not stream:
            return self.reply(200, {"input_tokens": 10, "totalTokens": 10})
        api, n = stream.__name__, next(numbers)
        texts, results = new_input(api, body)
        # Requests for a title or a summary carry no tools, or ask for a JSON schema.
        turn = bool(body.get("tools") or calls_in_javascript(body)) and not (body.get("text") or {}).get("format")
        with log_lock, open(sys.argv[2], "a") as log:
            if turn:
                with open(sys.argv[2] + ".new", "w") as last:
                    json.dump(body, last)
                os.replace(last.name, sys.argv[2] + ".last")
            print(json.dumps({"n": n, "time": time.time(), "api": api, "turn": turn,
                              "user": texts, "tool_results": results}), file=log)
        typed = [text for text in (re.sub(REMINDER, "", text) for text in texts) if text.strip()]
        found = re.findall(r"mock:(\w+) *(.*)", typed[-1]) if typed else []
        if turn and not found:
            found = next_answer()
        verb, arg = found[-1] if found else ("", "")
        if not turn:
            verb, arg = "say", SIDE_ANSWERS[api]
        if verb == "limit" and arg not in limits:
            limits[arg] = int(time.time()) + int(arg.split()[0])
        if turn and (reset := max(limits.values(), default=0)) > time.time():
            return self.reply(429, *usage_limit(api, reset))
        if verb == "error":
            status = int(arg[:3]) if arg[:3].isdigit() else 400
            return self.reply(status, {"type": "error", "error": {
                "type": "api_error", "code": status, "message": "mock failure"}})
        if path.endswith(":generateContent"):
            event = next(gemini(n, answer(verb, arg, n), None))
            event["candidates"][0]["finishReason"] = "STOP"
            return self.reply(200, event)
        uses_tool = verb in ("run", "try", "edit", "tool", "js")
        call = tool_call(api, verb, arg.strip(), body) if uses_tool else None
        while call and os.path.exists(sys.argv[2] + ".hold"):
            time.sleep(0.002)
        try:
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in stream(n, answer(verb, arg, n), call):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
            if api == "chat":
                self.wfile.write(b"data: [DONE]\n\n")
        except ConnectionError:
            pass  # The CLI interrupted the turn.


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler)
    open(sys.argv[2], "a").close()  # The log's existence means "listening".
    server.serve_forever()
