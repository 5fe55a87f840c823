-- Replays the screens in ../testdata/screens through the observer. See the README there.
local observer = require("internal.agent.observer")
local captures, index = { names = {} }, {}

local FOLDER = _G.test.folder .. "/../testdata/screens/"

for line in io.lines(FOLDER .. "index.tsv") do
  local name = line:match("^[^\t]*")
  if name ~= "screen" then
    captures.names[#captures.names + 1], index[name] = name, line
  end
end

local loaded = {}

---A capture's rows, and its fields in the index.
function captures.get(name)
  if loaded[name] then return loaded[name] end
  local _, state, width, height, x, y, visible, alternate, title =
    unpack(bridge.re.split(index[name], "\t"))
  local rows = {}
  for row in bridge.read_text(FOLDER .. name .. ".ansi"):gmatch("([^\n]*)\n") do
    rows[#rows + 1] = row
  end
  loaded[name] = {
    state = state,
    rows = rows,
    width = tonumber(width),
    height = tonumber(height),
    cursor_x = tonumber(x),
    cursor_y = tonumber(y),
    cursor_visible = visible == "1",
    alternate = alternate == "1",
    title = title,
  }
  return loaded[name]
end

-- The records say nothing but which calls are unfinished.
local unfinished
require("internal.agent.records.conversation").of = function()
  return { activity = function() end, calls = function() return unfinished end }
end

function captures.screen(name, changes)
  local c = setmetatable(changes or {}, { __index = captures.get(name) })
  return bridge.screen(table.concat(c.rows, "\n") .. ("\n"):rep(c.height - #c.rows + 1), {
    width = c.width,
    height = c.height,
    cursor_x = c.cursor_x,
    cursor_y = c.cursor_y,
    cursor_visible = c.cursor_visible,
    alternate = c.alternate,
    title = c.title,
  })
end

function captures.has_profile(name)
  return bridge.bundled("agents/" .. name:match("%a+") .. ".lua") ~= nil
end

---Observes a capture, with some of its fields changed and perhaps with unfinished `calls`. An agent
---with no bundled profile gets the screen reader alone.
function captures.observe(name, changes)
  local screen = captures.screen(name, changes)
  local agent = name:match("%a+")
  if not captures.has_profile(name) then
    return require("internal.agent.screen.reader").read(screen)
  end
  unfinished = changes and changes.calls or {}
  local pane = { processes = function() return { { pid = 7, argv = { agent } } } end }
  function pane.launch() end
  local seen = observer.observe(pane, screen)
  assert(not seen.problem, name .. ": " .. tostring(seen.problem))
  return seen
end

return captures
