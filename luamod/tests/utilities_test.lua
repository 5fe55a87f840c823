local json, re = bridge.json, bridge.re

test("JSON goes there and back", function()
  local text = [[{"a":[1,2.5,null,"é\n<"],"b":{},"c":[],"d":true,"e":9007199254740991}]]
  test.equal(json.encode(json.decode(text)), text)
  test.equal(json.decode("\239\187\191[null]\r\n"), { json.null })
  test.equal(json.decode('{"a":null}'), {})
  test.equal(json.encode({ json.object({}), {} }), "[{},[]]")
  test.equal(json.encode({ a = 1 }, { indent = true }), '{\n  "a": 1\n}')
  test.equal(json.decode(json.encode(test.shell("sh"))).label, "sh")
end)

test("JSON refuses what it cannot hold", function()
  local loop = {}
  loop[1], loop[2] = loop, loop
  for _, value in ipairs({ loop, print, 0 / 0, { 1, nil, 3 }, { 1, a = 2 } }) do
    test.fails("invalid", json.encode, value)
  end
  local doubling = {}
  for _ = 1, 60 do
    doubling = { doubling, doubling }
  end
  test.fails("limit", json.encode, doubling)
  for _, text in ipairs({ "", "{", "1 2", "1e999", ("["):rep(1e6) }) do
    test.equal(test.fails("invalid", json.decode, text).message:find("Go "), nil)
  end
end)

test("an error joins with text, and cannot recur without end", function()
  local err = test.fails("mine", bridge.fail, "mine", "no")
  test.equal("<" .. err .. 1, "<no1")
  local endless = setmetatable({}, { __tostring = function(self) return err .. self end })
  test.fails("stack overflow", tostring, endless)
end)

test("regular expressions", function()
  test.equal({ re.match("a\n12 passed\n", [[^(\d+) (failed)?(passed)$]]) }, { "12", "", "passed" })
  test.equal({ re.match("abc", "b."), re.match("abc", "x") }, { "bc" })
  local found = {}
  for key, value in re.gmatch("a=1 b=2", [[(\w)=(\d)]]) do
    found[key] = value
  end
  test.equal(found, { a = "1", b = "2" })
  test.equal(re.gsub("a1 b2", [[(\w)(\d)]], "${2}${1}"), "1a 2b")
  test.equal(re.gsub("1 2 3", [[\d]], function(n) return n ~= "2" and n * 10 end), "10 2 30")
  test.equal(re.split("a, b,c", ", *"), { "a", "b", "c" })
  test.equal(re.match("a+b (c)", re.quote("+b (")), "+b (")
  test.match(test.fails("argument", re.match, "a", "(").hint, "Go regular expressions")
end)

test("system gives a program's output and exit code", function()
  local script = 'cat; pwd; echo "$WORD" >&2; exit 3'
  test.equal(
    bridge.system({ "sh", "-c", script }, { stdin = "in\0", cwd = "/", env = { WORD = 1e15 } }),
    { stdout = "in\0/\n", stderr = tostring(1e15) .. "\n", code = 3 }
  )
  test.equal(bridge.system({ "printf", "%s", "$HOME; *" }).stdout, "$HOME; *")
  test.equal(bridge.system({ "sh", "-c", "kill -9 $$" }).code, 137)
  test.fails(
    "^cannot run no-such-program: it is not on PATH$",
    bridge.system,
    { "no-such-program" }
  )
  test.fails("there is no folder nowhere", bridge.system, { "true" }, { cwd = "nowhere" })
  test.fails("must be a string, not a table", bridge.system, { "true" }, { env = { A = {} } })
end)

test("now is the Unix time", function()
  local before = bridge.now()
  bridge.sleep(0.02)
  assert(bridge.now() - before >= 0.019 and math.abs(before - os.time()) < 60)
end)

test("log writes one harmless line on stderr", function()
  local said = test.run("eval", [[bridge.log("a\27[2J", nil, { b = 1 }, 2)]])
  test.equal(said.stdout, "")
  test.match(said.stderr, [[\A\d\d:\d\d:\d\d a\x{FFFD}\[2J nil \{"b":1\} 2\n\z]])
end)

test(
  "confirm refuses without a terminal",
  function() test.fails("refused", bridge.confirm, "Ship?") end
)

test("notify shows text as it is to whoever is attached", function()
  local watched = bridge.session({ name = "watched" })
  test.equal(bridge.notify("to nobody"), 0)
  local attach =
    { "env", "-u", "TMUX", "tmux", "-S", bridge.info().socket, "attach", "-t", watched.id }
  local client = bridge.session({ command = attach }).pane
  client:wait([=[\[watched\]]=], { timeout = 60 })
  local text = "-n 100%d #{pane_id} #(true)"
  test.equal(bridge.notify(text), 1)
  client:wait(re.quote(text), { timeout = 60 })
end)
