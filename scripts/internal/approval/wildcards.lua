-- What a wildcard in an allow rule does not match, though the rule has the command's shape.
local read, reach = require("internal.approval.arguments"), require("internal.approval.reach")

local wildcards = {}

local MAX_ARGUMENTS = 1000

---Where a command runs.
---@class bridge.Place
---@field pane? bridge.Pane
---@field folder? string The pane's.
---@field cwds string[] Each folder that the command may run in.
---@field lost? boolean It may also run in a folder that is not known.
---@field moves? string|false The folder that it goes to, or false for one that is not known.

---How many of a word's first characters a word of a rule spells.
---@param pattern? bridge.Word
---@return number
local function spelled(pattern)
  if not pattern then return 0 end
  local wildcard = pattern.kind == "glob" and pattern.text:find("[*?]")
  return wildcard and wildcard - 1 or math.huge
end

---The words as the program gets them, or else the one whose expansion is not known.
---@param rule bridge.CommandRule
---@param words bridge.Word[]
---@return bridge.Argument[]?
---@return bridge.Word?
local function expand(rule, words)
  local arguments = {}
  for i, word in ipairs(words) do
    local count = spelled(rule.words[i])
    if word.kind == "expansion" and not word.alternatives and count < math.huge then
      return nil, word
    end
    for _, each in ipairs(word.alternatives or { word }) do
      arguments[#arguments + 1] = { text = each.text, word = each, spelled = count }
    end
  end
  return arguments
end

---@param arguments bridge.Argument[]
---@param reading bridge.Reading
---@param place bridge.Place
---@return bridge.Argument?
---@return string?
local function outside(arguments, reading, place)
  local paths = reach.new(place.pane, assert(place.folder), place.cwds)
  if place.cwds[2] or place.cwds[1] ~= place.folder then
    paths:add(arguments[1], ".", nil, "would run outside the pane's folder")
  end
  for _, argument in ipairs(arguments) do -- The shell expands these before any option counts.
    if argument.word.kind == "glob" and argument.spelled < math.huge then
      paths:add_glob(argument)
    end
  end
  for _, folder in ipairs(reading.folders) do
    paths:add_mention(folder)
    paths:add_folder(folder)
  end
  local searched = false
  for i, mention in ipairs(reading.mentions) do
    paths:add_mention(mention)
    if reading.follows and mention.operand and i > 1 then
      searched = paths:add_trees(reading.follows, mention.argument.text) or searched
    end
  end
  if reading.follows and not searched then paths:add_trees(reading.follows, ".") end
  return paths:check()
end

---@param words bridge.Word[]
---@param word bridge.Word
---@param why string
---@return string
local function explain(words, word, why)
  local sources = {}
  for i, each in ipairs(words) do
    sources[i] = each.source
  end
  local said = word.source .. ", which " .. why
  if word.kind == "glob" and not word.text:find("^/") then -- In a rule, it would be a wildcard.
    return said .. "; a rule can spell only the names that it stands for"
  end
  return said .. "; a rule can spell it: " .. table.concat(sources, " ")
end

---Why a rule that has the shape of a command does not allow it, as the end of "no rule allows …".
---@param rule bridge.CommandRule
---@param words bridge.Word[]
---@param place bridge.Place
---@return string?
function wildcards.objection(rule, words, place)
  local arguments, unknown = expand(rule, words)
  if not arguments then
    return explain(words, assert(unknown), "could expand to a path outside the pane's folder")
  end
  if #arguments > MAX_ARGUMENTS then
    return "a command of more than " .. MAX_ARGUMENTS .. " words"
  end
  local reading = read(arguments)
  if reading.culprit then return explain(words, reading.culprit.word, assert(reading.danger)) end
  if words[1].input and (reading.obeys == "pipe" or reading.obeys == words[1].input) then
    return words[1].source .. " to take its input as a program; only a policy allows that"
  end
  if rule.exact then return end
  if place.moves == false then return explain(words, words[#words], "goes to an unknown folder") end
  if place.lost then return explain(words, words[1], "runs after a cd to an unknown folder") end
  local culprit, why = outside(arguments, reading, place)
  return culprit and explain(words, culprit.word, assert(why))
end

return wildcards
