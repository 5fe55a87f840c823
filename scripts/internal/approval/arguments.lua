-- Reads a command as its program would: which arguments are dangerous, and which may be paths.
local options = require("internal.approval.options")

---The programs that a wildcard may name after `timeout`, `npx`, `python -m` and the like.
local COMMON = " go cargo npm pnpm yarn node python python3 make pytest unittest mypy ruff black "
  .. "flake8 json.tool py_compile compileall venv tsc jest vitest mocha playwright eslint prettier "
---An option that writes to one of these writes no file.
local NO_FILE = { ["/dev/null"] = true, ["-"] = true }

---A word as the program gets it.
---@class bridge.Argument
---@field text string
---@field word bridge.Word
---@field spelled number How many of its first characters the rule spells.

---A part of an argument that may be a path, or hold some.
---@class bridge.Mention
---@field argument bridge.Argument
---@field from integer
---@field operand? boolean It is no option, and no value of one.
---@field bundle? boolean A value may start after any of its first letters.

---@class bridge.Reading
---@field culprit? bridge.Argument The first dangerous argument that the rule does not spell.
---@field danger? string
---@field mentions bridge.Mention[]
---@field folders bridge.Mention[] The folders that options make it run in.
---@field follows? bridge.Argument The option with which it follows the links in folders.
---@field obeys? "pipe"|"text" It would take a here-document as its program, or a pipe too.
---@field usage bridge.Usage
---@field operands integer How many the present program or subcommand has had.
---@field first? bridge.Argument Its first operand, until it is known what that is.
---@field plain? boolean An option has made the first operand like the others.
---@field ended? boolean It has had `--`.
---@field doubtful? boolean The next word may be the value of an option that is not listed.
---@field old_style? boolean The next word is options, even with no dash.
local Reading = {}
Reading.__index = Reading

---@param argument bridge.Argument
---@param danger? string
---@param last? integer how much of it a rule must spell
function Reading:object(argument, danger, last)
  if danger and not self.culprit and argument.spelled < (last or #argument.text) then
    self.culprit, self.danger = argument, danger
  end
end

---Takes an argument, from some character on, as an operand or the value of an option.
---@param argument bridge.Argument
---@param from integer
---@param kind? string|bridge.CodeCheck
function Reading:take(argument, from, kind)
  local mention, text = { argument = argument, from = from }, argument.text:sub(from)
  local is_path = kind ~= "text" ---@type boolean?
  if type(kind) == "function" then
    local danger
    danger, is_path = kind(text)
    self:object(argument, danger)
  end
  mention.operand = not kind and from == 1
  if is_path then table.insert(self.mentions, mention) end
  if kind == "folder" then table.insert(self.folders, mention) end
  if kind == "program" then
    local common = not text:find(" ") and COMMON:find(" " .. text .. " ", 1, true)
    if not common or self.usage.tool.strict or self.doubtful then
      self:object(argument, "names a program to run")
    end
    if not text:find("=") then self:start(options.of(text)) end
  end
end

---Takes the first operand, since no later option can now change what it is.
function Reading:finish()
  if self.first then self:take(self.first, 1, not self.plain and self.usage.tool.first or nil) end
end

---Goes on with the arguments of another program or subcommand.
---@param usage bridge.Usage
function Reading:start(usage)
  self:finish()
  -- What `xargs` obeys does not depend on the program that it runs.
  self.obeys = usage.tool.input or self.obeys == "text" and "text" or nil
  self.usage, self.operands, self.first, self.plain, self.ended = usage, 0, nil, nil, nil
  self.old_style = usage.tool.old_style
end

---Notes the dangers in a word of options, and returns the last of them.
---@param argument bridge.Argument
---@param after? bridge.Argument
---@param text? string the word, with a dash added
---@return bridge.Given?
function Reading:inspect(argument, after, text)
  text = text or argument.text
  local all, added = options.read(self.usage, text), #text - #argument.text
  for _, given in ipairs(all) do
    local option, last = given.option or {}, given.last - added
    local value = given.value and text:sub(given.value) or after and after.text
    if not (option.writes and option.takes and NO_FILE[value or ""]) then
      self:object(argument, option.danger, last)
    end
    if option.follows and argument.spelled < last then self.follows = argument end
    self.plain = self.plain or option.unless
  end
  return all[#all]
end

---@param argument bridge.Argument
function Reading:operand(argument)
  local usage, text = self.usage, argument.text
  local tool, position = usage.tool, self.operands + 1 - (usage.tool.skip or 0)
  if position == 1 or text == "." then self:object(argument, (usage.named[text] or {}).danger) end
  if position == 1 and tool.commands then
    self:object(argument, argument.word.kind == "glob" and "could be any subcommand" or nil)
    local command = options.entry(tool.commands, text) or not self.doubtful and tool.commands["*"]
    if command then
      self:take(argument, 1)
      return self:start(options.usage(command, usage))
    end
  end
  if position ~= 1 or not tool.first or tool.first == "script" then
    self:take(argument, 1, position > 0 and tool.operands or nil)
    if position == 1 and self.doubtful then return end
    if position == 1 and tool.first == "script" then return self:start(options.usage({})) end
  elseif tool.first == "program" and not self.plain then
    return self:take(argument, 1, "program")
  else
    self.first = argument
  end
  self.operands = self.operands + 1
end

---Takes a word of options, and returns what the next word is, if it is a value.
---@param argument bridge.Argument
---@param given? bridge.Given
---@return string|bridge.CodeCheck|nil
function Reading:option(argument, given)
  local option = given and given.option or {}
  -- With an option such as `python -c`, the input is data.
  if option.danger and option.takes == "text" then self.obeys = nil end
  self.doubtful = not (option.takes or option.flag or given and given.value)
  if given and given.value then return self:take(argument, given.value, option.takes) end
  local bundle = not (option.takes or self.usage.whole)
  table.insert(self.mentions, { argument = argument, from = 1, bundle = bundle })
  return not option.attached and option.takes or nil
end

---@param arguments bridge.Argument[] the program, and then its own
---@return bridge.Reading
return function(arguments)
  local self = setmetatable({ mentions = {}, folders = {} }, Reading)
  self:take(arguments[1], 1)
  self:start(options.of(arguments[1].text))
  local awaited ---@type string|bridge.CodeCheck|nil
  for i = 2, #arguments do
    local argument, text, tool = arguments[i], arguments[i].text, self.usage.tool
    if self.old_style and text:find("^%a") then -- its values are the next words
      self:inspect(argument, nil, "-" .. text:gsub("[fXC]", "."))
    end
    self.old_style = nil
    -- What seems a value, or to follow --, is an option if one that is not listed took a value.
    local dashed = text:find("^%-.") and text ~= "--"
    local given = dashed and self:inspect(argument, arguments[i + 1]) or nil
    local plus = text:find("^%+") and (tool.commands or tool.first == "script") -- as in `sh +x`
    if not (awaited or self.ended) and (dashed or plus) then
      awaited = self:option(argument, given)
    else
      if awaited then
        self:take(argument, 1, awaited)
      elseif text == "--" and not self.ended then
        self:object(argument, (self.usage.named["--"] or {}).danger)
        if self.usage.passes_on and not (tool.first or tool.commands) then
          self:start(options.usage({}))
        end
        self.ended = not self.usage.whole
      elseif text ~= "" or arguments[i - 1].text ~= "-i" or tool.first == "text" then
        self:operand(argument) -- The word in BSD's `sed -i ''` is none.
      end
      awaited, self.doubtful = nil, nil
    end
  end
  self:finish()
  return self
end
