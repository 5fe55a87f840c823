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

---@param pane bridge.Pane
---@param id string
---@param since number
---@return fun(): bridge.Turn?
local function turn(pane, id, since)
  local stored = require("lib.stored")
  local launch, process = stored.agent(pane, matches)
  local ends = { done = true, interrupted = true, error = true }
  return stored.follow(pane, id, since, launch and process and {
    folder = launch.env.HOME .. "/.standin",
    files = "/" .. process.pid .. "%.jsonl$",
    said = function(record) return record.type == "user" and stored.text(record.text) or nil end,
    step = function(record)
      if ends[record.type] then return { status = record.type, text = stored.text(record.text) } end
    end,
  })
end

---@param pane bridge.Pane
---@return bridge.Call[]
local function pending(pane)
  local stored = require("lib.stored")
  local launch, process = stored.agent(pane, matches)
  if not (launch and process) then return {} end
  local function visit(r, open)
    open[next(open) or ""] = nil -- it makes one call at a time
    open[r.timestamp] = r.kind == "edit" and stored.edit(r.cwd, { r.path })
      or r.kind and { kind = r.kind, command = r.command, cwd = r.cwd }
  end
  return stored.pending(pane, launch, launch.env.HOME .. "/.standin", { "type" }, function(path)
    if path:find("/" .. process.pid .. "%.jsonl$") then return visit end
  end)
end

---@type bridge.Profile
return {
  matches = matches,
  classify = classify,
  submit = { key = "Enter", queue_key = "Enter", placeholder = "%[Pasted %d+ bytes%]" },
  turn = turn,
  pending = pending,
}
