-- Looks up a program in tools.lua, and parses a word of its options.
local tools = require("internal.approval.tools")

local options = {}

local DANGERS = {
  runs = "runs a program",
  deletes = "deletes or discards something",
  writes = "writes a file",
  leaves = "reaches outside the pane's folder",
}
local TAKES = { "value", "text", "folder", "program" }

---What a tool's entry says of one option or subcommand.
---@class bridge.Option
---@field danger? string
---@field takes? string|bridge.ValueCheck
---@field attached? boolean Its value is never the next word.
---@field writes? boolean
---@field follows? boolean
---@field unless? boolean
---@field flag? boolean

---A tool's entry, indexed by the name of each option and subcommand.
---@class bridge.ToolUsage
---@field tool bridge.KnownTool
---@field named table<string, bridge.Option>
---@field whole? boolean
---@field one_dash? boolean
---@field passes_on? boolean

---The entry whose key lists a name.
---@param entries table<string, bridge.KnownTool>?
---@param name string
---@return bridge.KnownTool?
function options.entry(entries, name)
  for names, tool in pairs(entries or {}) do
    if (" " .. names .. " "):find(" " .. name .. " ", 1, true) then return tool end
  end
end

---@param tool bridge.KnownTool
---@param parent? bridge.ToolUsage the program's usage, if `tool` is a subcommand
---@return bridge.ToolUsage
function options.usage(tool, parent)
  local inherited = parent and parent.tool.global and parent or {}
  local named = {}
  for name, option in pairs(inherited.named or {}) do
    named[name] = name:find("^%-") and option or nil
  end
  local function mark(list, field, value)
    for name, equals in (list or ""):gmatch("([^%s=]+)(=?)") do
      named[name] = named[name] or {}
      named[name][field], named[name].attached = value, equals == "=" or named[name].attached
    end
  end
  for list, danger in pairs(DANGERS) do
    mark(tool[list], "danger", danger)
  end
  for _, list in ipairs(TAKES) do
    mark(tool[list], "takes", list)
  end
  for name, check in pairs(tool.code or {}) do
    mark(name, "takes", check)
  end
  mark(tool.writes, "writes", true)
  mark(tool.follows, "follows", true)
  mark(tool.unless, "unless", true)
  mark(tool.flags, "flag", true)
  return {
    tool = tool,
    named = named,
    whole = tool.whole or inherited.whole,
    one_dash = tool.one_dash or inherited.one_dash,
    passes_on = tool.passes_on or inherited.passes_on,
  }
end

---The usage of a program, in any folder and version, such as `/usr/bin/python3.12`.
---@param program string
---@return bridge.ToolUsage
function options.usage_of(program)
  local name = program:lower():gsub("^.*/", ""):gsub("(%a)[@%d][%d.]*$", "%1"):gsub("@latest$", "")
  return options.usage(options.entry(tools, name) or {})
end

---An option in a word.
---@class bridge.ParsedOption
---@field option? bridge.Option Nil if the entry does not list it.
---@field last integer Where its name ends.
---@field value? integer Where its value starts, if the word has it.

---@param usage bridge.ToolUsage
---@param name string
---@param last integer
---@param value? integer
---@return bridge.ParsedOption
local function long_option(usage, name, last, value)
  if usage.named[name] then return { option = usage.named[name], last = last, value = value } end
  local guess ---@type bridge.Option?
  for listed, option in pairs(usage.named) do
    local stem = listed:match("^(.*)%*$")
    if stem and name:sub(1, #stem) == stem then
      local dashes = last - #name
      return { option = option, last = last, value = #name > #stem and dashes + #stem + 1 or value }
    end
    -- It may abbreviate this option or be an unlisted one: assume the worst of both.
    if not (usage.whole or stem) and listed:sub(1, #name) == name then
      local first = usage.tool.first
      guess = guess or { unless = first == "text" }
      guess.danger, guess.follows = guess.danger or option.danger, guess.follows or option.follows
      local shifts_code = option.takes and (type(first) == "function" or first == "program")
      if shifts_code or type(option.takes) == "function" or option.takes == "folder" then
        guess.danger = guess.danger or ("may be short for " .. listed)
      end
    end
  end
  return { option = guess, last = last, value = value }
end

---The options in a word that starts with a dash: a long one, or a bundle of short ones.
---@param usage bridge.ToolUsage
---@param text string
---@return bridge.ParsedOption[]
function options.parse(usage, text)
  local name = text:match("^[^=]*")
  local value = #name < #text and #name + 2 or nil
  if usage.whole then -- Go also takes -test.run for -run.
    return { long_option(usage, (name:gsub("^%-%-", "-"):gsub("^%-test%.", "-")), #name, value) }
  end
  if name:find("^%-%-.") then return { long_option(usage, (name:gsub("_", "-")), #name, value) } end
  local all = {}
  for at = 2, #text:match("^.[%w.#]*") do
    local option = usage.named["-" .. text:sub(at, at)]
    local takes = option and option.takes
    all[#all + 1] = { option = option, last = at, value = takes and at < #text and at + 1 or nil }
    if takes then break end
  end
  if usage.one_dash and #name > 2 then
    table.insert(all, 1, long_option(usage, "-" .. name, #name, value))
  end
  return all
end

return options
