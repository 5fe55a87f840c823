-- The stand-in agent of the tests and the demo (cmd/standin). Its last row names its state.
local screens = require("lib.screens")

local RULE = "^───"
local KINDS = {
  [" Run this command?"] = "command",
  [" Edit this file?"] = "edit",
  [" Trust this folder?"] = "trust",
}

---@param screen bridge.Screen
---@param top integer
---@return bridge.Classified
local function dialog(screen, top)
  local lines, rows = screen.lines, {}
  local prompt = screens.prompt(lines, top, screen.height)
  prompt.kind = KINDS[lines[top + 1]] or "other"
  if prompt.kind == "trust" then
    return { state = "starting", rule = "trust dialog", prompt = prompt }
  end
  for row = top + 2, screen.height - 2 do
    rows[#rows + 1] = lines[row]:match("^ │ ?(.*)")
  end
  if prompt.kind == "edit" then
    prompt.path = table.concat(rows)
  else
    prompt.command = table.concat(rows, "\n")
  end
  prompt.whole = #rows == 1 and not rows[1]:find("[^ -~]")
  prompt.yes, prompt.no = { "y" }, { "Escape" }
  return { state = "asking", rule = "permission dialog", prompt = prompt }
end

---@param screen bridge.Screen
---@return bridge.Classified
local function classify(screen)
  local lines, height = screen.lines, screen.height
  local mode = screen.cursor_visible and (lines[height] or ""):match("^stand%-in agent · (%a+)")
  if mode == "starting" then return { state = "starting", rule = "footer" } end
  local top = mode and screens.find(lines, RULE, height - 2, 1, -1)
  if not top then return screens.unrecognised(screen) end
  if mode == "asking" then return dialog(screen, top) end
  local rows = {}
  for row = top + 1, height - 2 do
    rows[#rows + 1] = lines[row]:sub(3)
  end
  return screens.composing(screens.draft(rows, screen.cursor_x - 2), mode == "working" and "footer")
end

---@param process bridge.Process
---@return boolean
local function matches(process) return screens.program(process) == "standin" end

---@param agent bridge.RecordsAgent
---@return bridge.Source
local function conversation(agent)
  local id = tostring(agent.process.pid)
  return { id = id, path = agent.env.HOME .. "/.standin/" .. id .. ".jsonl" }
end

---@type bridge.Records
local records = {
  current = conversation,
  list = function(agent) return { conversation(agent) } end,
  stores_every_ending = true,
  tools = { shell = { command = "command" }, write = { path = "path" } },
  reader = function(emit)
    return function(r)
      if r.type == "user" then
        emit("message", { text = r.text or "" })
      elseif r.type == "call" then
        emit("call", { id = r.id, tool = r.tool, arguments = r.arguments, cwd = r.cwd })
      elseif r.type == "result" then
        emit("result", { id = r.id, text = r.text })
      elseif r.type == "done" or r.type == "interrupted" or r.type == "error" then
        if r.type == "done" then emit("text", { text = r.text or "" }) end
        emit("turn_end", { status = r.type, text = r.text })
      end
    end
  end,
}

---@type bridge.Profile
return {
  matches = matches,
  classify = classify,
  submit = { key = "Enter", queue_key = "Enter", placeholder = "%[Pasted %d+ bytes%]" },
  records = records,
}
