-- Prints each pane's agent and state, once or as a live table.

---@class bridge.Status
---@field pane string
---@field label? string
---@field agent string The name of its profile, or of the program if no profile knows it.
---@field state bridge.State
---@field prompt? { kind: string, text: string, command?: string, path?: string, paths?: string[], tool?: string, arguments?: table, whole: boolean }
---@field held integer
---@field rule? string
---@field witnesses? table<string, string>

---The order of states in --watch: those that most need a person come first.
local URGENCY = { asking = 1, dead = 2, draft = 3, starting = 4, working = 5, idle = 6 }

---@param pane bridge.Pane
---@param explain boolean
---@return bridge.Status?
local function status_of(pane, explain)
  local ok, state, seen = pcall(pane.state, pane)
  if not ok then
    if bridge.is(state, "dead") then return end -- it closed meanwhile
    error(state, 0)
  end
  local p = seen.prompt
  return {
    pane = pane.id,
    label = pane.label,
    agent = seen.agent == "generic" and pane.command or seen.agent,
    state = state,
    prompt = p and {
      kind = p.kind,
      text = p.text,
      command = p.command,
      path = p.path,
      paths = p.paths,
      tool = p.tool,
      arguments = p.arguments,
      whole = p.whole,
    },
    held = #pane:held(),
    rule = explain and seen.rule or nil,
    witnesses = explain and seen.witnesses or nil,
  }
end

---@param o table
---@return bridge.Status[]
local function status_rows(o)
  local panes, found, rows = bridge.panes(o.selector, { lenient = o.watch }), {}, {}
  bridge.map(panes, function(pane) found[pane] = status_of(pane, o.explain) end)
  for _, pane in ipairs(panes) do
    rows[#rows + 1] = found[pane]
  end
  return rows
end

---@param rows bridge.Status[]
---@return bridge.Status[]
local function urgent_first(rows)
  local sorted = {}
  for rank = 1, 7 do
    for _, row in ipairs(rows) do
      if (row.prompt and 1 or URGENCY[row.state] or 7) == rank then sorted[#sorted + 1] = row end
    end
  end
  return sorted
end

---One short line on what a dialog asks.
---@param row bridge.Status
---@return string
local function question(row)
  local p = row.prompt
  if not p then return "-" end
  local text = (p.command and "run " or "") .. require("internal.agent.subject")(p)
  text = text:gsub("%s+", " ")
  return #text > 60 and require("internal.text.cut")(text, 59) .. "…" or text
end

---A table of what each source of evidence says about each pane.
---@param rows bridge.Status[]
---@return string
local function witness_table(rows)
  local lines = { { "TARGET", "WITNESS", "SAYS" } }
  for _, row in ipairs(rows) do
    for _, name in ipairs({ "process", "screen", "clue", "title", "records", "motion" }) do
      lines[#lines + 1] = row.witnesses[name] and { row.pane, name, row.witnesses[name] }
    end
  end
  return bridge.text.table(lines)
end

---@param rows bridge.Status[]
---@param o table
---@return string
local function format(rows, o)
  local lines =
    { { "TARGET", "LABEL", "AGENT", "STATE", "HELD", "ASKING", o.explain and "RULE" or nil } }
  for i, r in ipairs(rows) do
    lines[i + 1] = { r.pane, r.label or "-", r.agent, r.state, r.held, question(r), r.rule }
  end
  local text, terminal = bridge.text.table(lines), o.watch and bridge.terminal
  if o.explain and rows[1] then text = text .. "\n\n" .. witness_table(rows) end
  if not terminal then return o.watch and text .. "\n\n" or text end
  -- Rows that wrapped or scrolled would push the most urgent ones off the screen.
  local shown = {}
  for line in text:gmatch("[^\n]+") do
    shown[#shown + 1] = #shown < terminal.height - 1 and line or nil
  end
  return "\27[H\27[J\27[?7l" .. table.concat(shown, "\n") .. "\27[?7h"
end

---@type bridge.Command
return {
  summary = "Show each pane's agent, its state and what it is asking",
  effect = "read",
  args = { { "selector", type = "selector", optional = true, help = "default: every pane" } },
  flags = {
    watch = { type = "boolean", mcp = false, help = "a live table, most urgent first" },
    explain = { type = "boolean", help = "show the evidence for each state" },
  },
  run = function(o, emit)
    if not o.watch then return status_rows(o) end
    local shown
    while true do
      local rows = urgent_first(status_rows(o))
      local now = bridge.json.encode({ rows, bridge.terminal })
      if now ~= shown then emit(rows) end
      shown = now
      bridge.sleep(0.5)
    end
  end,
  format = format,
}
