-- Rejects a command if a wildcard in its allow rule matched something dangerous.
local confinement = require("internal.approval.confinement")
local commands = require("internal.approval.command_rules")
local parse = require("internal.approval.arguments")

local MAX_ARGUMENTS = 1000

---Where a command runs.
---@class bridge.WorkingFolders
---@field pane? bridge.Pane
---@field folder? string The pane's folder.
---@field cwds string[] Each folder that the command may run in.
---@field after_unknown_cd? boolean It may also run in a folder that is not known.
---@field cd_to? string|false If it is a `cd`: the folder, or false if that is unknown.

---How many characters a rule's word has before its first wildcard.
---@param pattern? bridge.Word
---@return number
local function literal_length(pattern)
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
    local count = literal_length(rule.words[i])
    if word.kind == "expansion" and not word.alternatives and count < math.huge then
      return nil, word
    end
    for _, each in ipairs(word.alternatives or { word }) do
      arguments[#arguments + 1] = { text = each.text, word = each, literal_length = count }
    end
  end
  return arguments
end

---@param arguments bridge.Argument[]
---@param parsed bridge.ParsedArguments
---@param place bridge.WorkingFolders
---@return bridge.Argument?
---@return string?
local function find_outside(arguments, parsed, place)
  local paths = confinement.new(place.pane, assert(place.folder), place.cwds)
  if place.cwds[2] or place.cwds[1] ~= place.folder then
    paths:add(arguments[1], ".", nil, "would run outside the pane's folder")
  end
  for _, argument in ipairs(arguments) do -- The shell expands these before any option counts.
    if argument.word.kind == "glob" and argument.literal_length < math.huge then
      paths:add_glob(argument)
    end
  end
  for _, folder in ipairs(parsed.folders) do
    paths:add_candidate(folder)
    paths:add_folder(folder)
  end
  local searched = false
  for i, candidate in ipairs(parsed.candidates) do
    paths:add_candidate(candidate)
    if parsed.follows and candidate.operand and i > 1 then
      searched = paths:add_trees(parsed.follows, candidate.argument.text) or searched
    end
  end
  if parsed.follows and not searched then paths:add_trees(parsed.follows, ".") end
  return paths:run()
end

---@param words bridge.Word[]
---@param word bridge.Word
---@param why string
---@return string
local function explain(words, word, why)
  local text = word.source .. ", which " .. why
  if word.kind == "glob" and not word.text:find("^/") then -- In a rule, it would be a wildcard.
    return text .. "; a rule can spell only the names that it stands for"
  end
  return text .. "; a rule can spell it: " .. commands.join(words, "source")
end

---Why a rule that matches a command does not allow it, if so. It completes "no rule allows …".
---@param rule bridge.CommandRule
---@param words bridge.Word[]
---@param place bridge.WorkingFolders
---@return string?
return function(rule, words, place)
  local arguments, unknown = expand(rule, words)
  if not arguments then
    return explain(words, assert(unknown), "could expand to a path outside the pane's folder")
  end
  if #arguments > MAX_ARGUMENTS then
    return "a command of more than " .. MAX_ARGUMENTS .. " words"
  end
  local parsed = parse(arguments)
  if parsed.rejected then return explain(words, parsed.rejected.word, assert(parsed.reason)) end
  if words[1].input and (parsed.runs_input == "pipe" or parsed.runs_input == words[1].input) then
    return words[1].source .. " to take its input as a program; only a policy allows that"
  end
  if rule.exact then return end
  local names_folder = not rule.open and rule.words[#rule.words].kind == "expansion" -- `cd ~/src/*`
  if place.cd_to == false and not names_folder then
    return explain(words, words[#words], "goes to an unknown folder")
  end
  if place.after_unknown_cd then
    return explain(words, words[1], "runs after a cd to an unknown folder")
  end
  local rejected, why = find_outside(arguments, parsed, place)
  return rejected and explain(words, rejected.word, assert(why))
end
