-- Calls every function with odd arguments. It may fail, but only in the product's own words.
local signatures = bridge.json.decode(bridge.read_text("signatures.json"))
local CALLS = tonumber(os.getenv("ODD_CALLS")) or 4

local function odd_values(objects)
  local loop = {}
  loop[1], loop.x = loop, loop
  -- stylua: ignore
  local values = {
    true, false, 0, -1, 1, 0.5, 2 ^ 31, 2 ^ 53 - 1, -2 ^ 52, 1 / 0, 0 / 0,
    "", "x", "\0", "\255", "(", "$", "a:b", "x(,{", "x(...a: any, b: task?, {c: x})", ("x"):rep(600),
    {}, { "" }, { "x", "\0" }, { {} }, { 1, nil, 3 }, { [true] = 1 }, { x = false }, { [""] = "" }, loop,
    function() end, function() return true, {} end, function() return {} end, { tostring },
    coroutine.create(tostring), io.stdin, bridge.json.null, bridge.json,
  }
  for _, name in ipairs({ "pane", "server", "screen", "task", "channel" }) do
    values[#values + 1], values[#values + 2] = objects[name], { objects[name] }
  end
  return values
end

local function try(name, signature)
  local objects = {
    pane = bridge.window({ command = { "cat" } }).pane,
    server = bridge.server,
    screen = bridge.screen("x"),
    task = bridge.spawn(function() end),
    channel = bridge.channel(),
  }
  local values, owner, member = odd_values(objects), name:match("^(.*)%.(.*)$")
  local function odd() return values[math.random(#values + 1)] end
  local fn, calls = (objects[owner] or loadstring("return " .. owner)())[member], 0
  for _ = 1, CALLS * 200 do
    local args = { objects[owner] }
    local count = #args
    for _ in ipairs(signature.Parameters) do
      count = count + 1
      args[count] = odd()
    end
    if signature.Options[1] then
      args[count + 1] = { [signature.Options[math.random(#signature.Options)]] = odd() }
      args[count + 1].ssh = nil -- nothing may lead away from this server
    end
    local ok, err = pcall(bridge.timeout, 0.03, function() fn(unpack(args, 1, count + 1)) end)
    local said = ok and "" or tostring(err)
    if
      bridge.re.match(
        said,
        [[internal error|runtime error|goroutine|lua\.L|%!|^bundled:|^context ]]
      )
    then
      bridge.log(name, said:sub(1, 300))
      return false
    end
    calls = calls + ((ok or err.kind ~= "argument") and 1 or 0)
    if calls == CALLS then break end
  end
  pcall(objects.pane.kill, objects.pane)
  return true
end

test("odd arguments", function()
  math.randomseed(tonumber(os.getenv("ODD_SEED")) or 1)
  local clean = true
  for name, signature in pairs(signatures) do
    signature.Parameters, signature.Options = signature.Parameters or {}, signature.Options or {}
    local reachable = bridge.re.match(name, "^(bridge|pane|server|screen|task|channel)[.]")
    clean = (not reachable or try(name, signature)) and clean
  end
  assert(clean)
end)
