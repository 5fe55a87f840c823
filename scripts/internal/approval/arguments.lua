-- Parses arguments as their program would, to find those that are dangerous or may be paths.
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
---@field literal_length number How many of its first characters the rule gives literally.

---A part of an argument that may be a path, or hold some.
---@class bridge.PathCandidate
---@field argument bridge.Argument
---@field from integer
---@field operand? boolean It is neither an option nor an option's value.
---@field bundle? boolean It may be several short options, with a value after any of them.

---@class bridge.ParsedArguments
---@field rejected? bridge.Argument The first dangerous argument that the rule does not spell.
---@field reason? string
---@field candidates bridge.PathCandidate[]
---@field folders bridge.PathCandidate[] The folders that options make it run in.
---@field follows? bridge.Argument The option with which it follows the links in folders.
---@field runs_input? "pipe"|"text" It would run a here-document (`text`) as code, or a pipe too.
---@field usage bridge.ToolUsage
---@field operands integer How many the current program or subcommand has had so far.
---@field first? bridge.Argument Its first operand, whose meaning a later option may change.
---@field first_is_plain? boolean An option has made the first operand like the others.
---@field ended? boolean A `--` has ended the options.
---@field may_be_value? boolean The next word may be the value of an option that is not listed.
---@field old_style? boolean The next word is options, even with no dash.
local Parser = {}
Parser.__index = Parser

---@param argument bridge.Argument
---@param danger? string
---@param last? integer how many characters the rule must give literally to allow it
function Parser:reject(argument, danger, last)
  if danger and not self.rejected and argument.literal_length < (last or #argument.text) then
    self.rejected, self.reason = argument, danger
  end
end

---Takes an argument, from some character on, as an operand or the value of an option.
---@param argument bridge.Argument
---@param from integer
---@param kind? string|bridge.ValueCheck
function Parser:take(argument, from, kind)
  local candidate, text = { argument = argument, from = from }, argument.text:sub(from)
  local is_path = kind ~= "text" ---@type boolean?
  if type(kind) == "function" then
    local danger
    danger, is_path = kind(text)
    self:reject(argument, danger)
  end
  candidate.operand = not kind and from == 1
  if is_path then table.insert(self.candidates, candidate) end
  if kind == "folder" then table.insert(self.folders, candidate) end
  if kind == "program" then
    local common = not text:find(" ") and COMMON:find(" " .. text .. " ", 1, true)
    if not common or self.usage.tool.strict or self.may_be_value then
      self:reject(argument, "names a program to run")
    end
    if not text:find("=") then self:start(options.usage_of(text)) end
  end
end

---Takes the first operand, since no later option can now change what it is.
function Parser:finish()
  if not self.first then return end
  self:take(self.first, 1, not self.first_is_plain and self.usage.tool.first or nil)
end

---Starts on the arguments of another program or subcommand.
---@param usage bridge.ToolUsage
function Parser:start(usage)
  self:finish()
  -- `xargs` acts on its input whichever program it runs.
  self.runs_input = usage.tool.input or self.runs_input == "text" and "text" or nil
  self.usage, self.operands, self.first, self.first_is_plain, self.ended = usage, 0, nil, nil, nil
  self.old_style = usage.tool.old_style
end

---Rejects the dangerous options in a word, and returns the word's last option.
---@param argument bridge.Argument
---@param after? bridge.Argument
---@param text? string the word, with a dash added
---@return bridge.ParsedOption?
function Parser:check_options(argument, after, text)
  text = text or argument.text
  local all, added = options.parse(self.usage, text), #text - #argument.text
  for _, parsed in ipairs(all) do
    local option, last = parsed.option or {}, parsed.last - added
    local value = parsed.value and text:sub(parsed.value) or after and after.text
    if not (option.writes and option.takes and NO_FILE[value or ""]) then
      self:reject(argument, option.danger, last)
    end
    if option.follows and argument.literal_length < last then self.follows = argument end
    self.first_is_plain = self.first_is_plain or option.unless
  end
  return all[#all]
end

---@param argument bridge.Argument
function Parser:operand(argument)
  local usage, text = self.usage, argument.text
  local tool, position = usage.tool, self.operands + 1 - (usage.tool.skip or 0)
  if position == 1 or text == "." then self:reject(argument, (usage.named[text] or {}).danger) end
  if position == 1 and tool.commands then
    self:reject(argument, argument.word.kind == "glob" and "could be any subcommand" or nil)
    local command = options.entry(tool.commands, text)
      or not self.may_be_value and tool.commands["*"]
    if command then
      self:take(argument, 1)
      return self:start(options.usage(command, usage))
    end
  end
  if position ~= 1 or not tool.first or tool.first == "script" then
    self:take(argument, 1, position > 0 and tool.operands or nil)
    if position == 1 and self.may_be_value then return end
    if position == 1 and tool.first == "script" then return self:start(options.usage({})) end
  elseif tool.first == "program" and not self.first_is_plain then
    return self:take(argument, 1, "program")
  else
    self.first = argument
  end
  self.operands = self.operands + 1
end

---Takes a word of options, and returns what the next word is, if it is a value.
---@param argument bridge.Argument
---@param parsed? bridge.ParsedOption
---@return string|bridge.ValueCheck|nil
function Parser:option(argument, parsed)
  local option = parsed and parsed.option or {}
  -- With an option such as `python -c`, the input is data.
  if option.danger and option.takes == "text" then self.runs_input = nil end
  self.may_be_value = not (option.takes or option.flag or parsed and parsed.value)
  if parsed and parsed.value then return self:take(argument, parsed.value, option.takes) end
  local bundle = not (option.takes or self.usage.whole)
  table.insert(self.candidates, { argument = argument, from = 1, bundle = bundle })
  return not option.attached and option.takes or nil
end

---@param arguments bridge.Argument[] the program, and then its own
---@return bridge.ParsedArguments
return function(arguments)
  local self = setmetatable({ candidates = {}, folders = {} }, Parser)
  self:take(arguments[1], 1)
  self:start(options.usage_of(arguments[1].text))
  local expected ---@type string|bridge.ValueCheck|nil
  for i = 2, #arguments do
    local argument, text, tool = arguments[i], arguments[i].text, self.usage.tool
    if self.old_style and text:find("^%a") then -- its values are the next words
      self:check_options(argument, nil, "-" .. text:gsub("[fXC]", "."))
    end
    self.old_style = nil
    -- Check every word with a dash: after an unlisted option, an apparent value may be an option.
    local dashed = text:find("^%-.") and text ~= "--"
    local parsed = dashed and self:check_options(argument, arguments[i + 1]) or nil
    local plus = text:find("^%+") and (tool.commands or tool.first == "script") -- as in `sh +x`
    if not (expected or self.ended) and (dashed or plus) then
      expected = self:option(argument, parsed)
    else
      if expected then
        self:take(argument, 1, expected)
      elseif text == "--" and not self.ended then
        self:reject(argument, (self.usage.named["--"] or {}).danger)
        if self.usage.passes_on and not (tool.first or tool.commands) then
          self:start(options.usage({}))
        end
        self.ended = not self.usage.whole
      elseif text ~= "" or arguments[i - 1].text ~= "-i" or tool.first == "text" then
        self:operand(argument) -- The empty word in BSD's `sed -i ''` is no operand.
      end
      expected, self.may_be_value = nil, nil
    end
  end
  self:finish()
  return self
end
