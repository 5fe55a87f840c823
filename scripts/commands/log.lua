-- Prints the log, filtered by time and pane.
local cut, reader = require("internal.text.cut"), require("internal.log.reader")

---A time such as 2027-03-01, 2027-03-01T14:30 or 14:30, or an age such as 90s, 10m, 2h or 3d.
---@param text string?
---@return number?
local function parse_time(text)
  if not text then return end
  local count, unit = text:lower():match("^([%d.]+)([smhd]?)$")
  local seconds = ({ [""] = 1, s = 1, m = 60, h = 3600, d = 86400 })[unit]
  if tonumber(count) then return bridge.now() - count * seconds end
  local dated = text:find("^%d+:") and os.date("%Y-%m-%d ") .. text or text
  local year, month, day, hour, min, sec = bridge.re.match(
    dated,
    [[\A(\d{4})-(0\d|1[0-2])-([0-3]\d)(?:[Tt ]([0-2]?\d):([0-5]\d)(?::([0-5]\d))?)?\z]]
  )
  if not year then
    bridge.fail("usage", "'" .. text .. "' is not a time such as 10m, 14:30 or 2027-03-01T14:30")
  end
  ---@type table<string, any>
  local date = { year = year, month = month, day = day, hour = hour, min = min, sec = sec }
  for field, digits in pairs(date) do
    date[field] = tonumber(digits) or 0
  end
  return os.time(date)
end

---@param entry table
---@return string
local function format(entry)
  local from, to = entry.from_label or entry.from, entry.to_label or entry.to
  local words =
    { os.date("%Y-%m-%d %H:%M:%S", math.floor(entry.time)), ("%-7s"):format(tostring(entry.event)) }
  words[3] = entry.file
    or (from or "outside") .. " -> " .. (entry.host and entry.host .. ":" or "") .. tostring(to)
  words[#words + 1] = entry.outcome
  words[#words + 1] = entry.rule and "[" .. entry.rule .. "]"
  words[#words + 1] = entry.reason and "(" .. entry.reason .. ")"
  words[#words + 1] = entry.text
    and (#entry.text > 120 and cut(entry.text, 120) .. "..." or entry.text)
  return bridge.text.table({ words })
end

---@type bridge.Command
return {
  summary = "Show who sent what to whom, each approval and each run",
  effect = "read",
  args = { { "pane", type = "selector", optional = true, help = "only these labels or pane ids" } },
  flags = {
    since = { help = "an age (10m, 2h, 3d) or a local time (14:30, 2027-03-01T14:30)" },
    ["until"] = { help = "an age or a time, as for --since" },
    last = { type = "integer", help = "only this many (default 100, or all with --since)" },
    follow = { type = "boolean", mcp = false, help = "keep printing new entries" },
  },
  run = function(o, emit)
    local since, before = parse_time(o.since) or 0, parse_time(o["until"]) or math.huge
    ---@param entry table
    local function wanted(entry)
      if entry.time < since or entry.time > before then return false end
      for name in (o.pane or "*"):gmatch("[^,]+") do
        for _, key in ipairs({ "from", "to", "from_label", "to_label" }) do
          if not o.pane or entry[key] and bridge.text.glob(name, entry[key]) then return true end
        end
      end
      return false
    end
    local word = o.pane and not o.pane:find(",") and o.pane:match("[%w%%-]+") or nil
    local entries, position =
      reader.latest(o.last or o.since and math.huge or 100, since, wanted, word)
    while true do
      for _, entry in ipairs(entries) do
        if wanted(entry) then emit(entry) end
      end
      if not o.follow then return end
      bridge.sleep(0.1)
      entries = reader.newer(position)
    end
  end,
  format = format,
}
