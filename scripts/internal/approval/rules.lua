-- `bridge.rules`: turns allow and deny rules into a policy.
local commands = require("internal.approval.command_rules")
local paths = require("internal.approval.path_rules")

local NO_RULE = "no rule covers this kind of dialog"
---A stand-in for the pane's folder, when a test's request has none.
local SOME_FOLDER = "/the pane's folder"

---@generic T
---@param given string|string[]|nil
---@param compile fun(text: string): T
---@return T[]
local function compile_all(given, compile)
  local rules = {}
  for i, text in ipairs(type(given) == "table" and given or { given }) do
    rules[i] = compile(tostring(text))
  end
  return rules
end

---@param text string
---@return { text: string }
local function question_rule(text)
  bridge.re.match("", text) -- raises if the pattern is invalid
  if text == "" then bridge.fail("argument", "an empty pattern would allow every question") end
  return { text = text }
end

---@param text string
---@return { text: string }
local function tool_rule(text)
  if text == "" then bridge.fail("argument", "an empty glob can match no tool") end
  return { text = text }
end

---@generic T
---@param rules T[]
---@param test fun(rule: T, ...): any
---@return T?
local function first(rules, test, ...)
  for _, rule in ipairs(rules) do
    if test(rule, ...) then return rule end
  end
end

---@param words bridge.Word[]
---@return string
local function quoted(words) return "'" .. commands.join(words, "text") .. "'" end

---@param rule bridge.CommandRule
---@param words bridge.Word[]
---@return boolean
local function allows_exactly(rule, words)
  return rule.exact and words[1].input ~= "text" and commands.allows(rule, words)
end

---Returns "no" and the rule if a deny rule matches, or nil and a reason if one might.
---@param rules table
---@param command string
---@return "no"?, string?
local function check_deny(rules, command)
  local list, unsupported = bridge.text.commands(command)
  local doubt = unsupported and "it has " .. unsupported
  for _, words in ipairs(list) do
    local rule = first(rules.deny, commands.denies, words)
    if rule then return "no", "deny " .. rule.text end
    rule = first(rules.deny, commands.may_deny, words)
    doubt = doubt or rule and "it may be what deny " .. rule.text .. " means"
    local hidden = commands.is_indirect(words) and not first(rules.allow, allows_exactly, words)
    if hidden and not doubt then
      doubt = "deny rules cannot see what " .. quoted(words) .. " runs"
    end
  end
  return nil, doubt
end

---Returns "yes" and the rules used, if each item has a rule.
---@generic T
---@param items T[]
---@param flag string
---@param find fun(item: T, index: integer): { text: string }?, string
---@return "yes"?, string
local function allow_each(items, flag, find)
  local used = {}
  for i, item in ipairs(items) do
    local rule, name = find(item, i)
    if not rule then return nil, "no rule allows " .. name end
    if not used[rule] then
      used[rule], used[#used + 1] = true, flag .. " " .. rule.text
    end
  end
  if #items == 0 then return nil, "it asks for nothing that a rule could name" end
  return "yes", table.concat(used, ", ")
end

---The rule that allows a command, or else nil and the text that completes "no rule allows …".
---@param rules bridge.CommandRule[]
---@param words bridge.Word[]
---@param place bridge.WorkingFolders
---@return bridge.CommandRule?, string
local function rule_for(rules, words, place)
  local why, longest = quoted(words), -1
  for _, rule in ipairs(rules) do
    if commands.allows(rule, words) then
      local problem = require("internal.approval.wildcards")(rule, words, place)
      if not problem then return rule, why end
      if #rule.words > longest then
        why, longest = problem, #rule.words
      end
    end
  end
  return nil, why
end

---The allow rules, by the kind of prompt that they answer.
---@type table<string, fun(rules: table, prompt: bridge.Request): "yes"?, string>
local allow_by_kind = {}

function allow_by_kind.command(rules, prompt)
  local list, unsupported = bridge.text.commands(prompt.command or "")
  if unsupported then return nil, "it has " .. unsupported end
  local folder = prompt.folder or prompt.cwd or SOME_FOLDER
  local below = paths.inside(folder, prompt.cwd or "")
  if not below then return nil, "it runs in " .. prompt.cwd .. ", outside the pane's folder" end
  local places = require("internal.approval.cd")(list, table.concat({ folder, unpack(below) }, "/"))
  local pane = prompt.pane and prompt.pane.follow_links and prompt.pane -- a test may give a table
  local moved = below[1] ~= nil -- it is in a folder that no rule names exactly
  return allow_each(list, "allow", function(words, i)
    local place = places[i]
    place.pane, place.folder = pane, folder
    local elsewhere = place.after_unknown_cd and "an unknown folder"
      or (place.cwds[2] or place.cwds[1] ~= folder) and place.cwds[#place.cwds]
    if moved and elsewhere and words[1].text:find("^[^/]+/") then
      return nil, quoted(words) .. " in " .. elsewhere -- `./x` is another file there
    end
    local rule, why = rule_for(rules.allow, words, place)
    moved = moved or place.cd_to ~= nil and not (rule and rule.exact)
    return rule, why
  end)
end

function allow_by_kind.edit(rules, prompt)
  local folder = prompt.folder or prompt.cwd
  local function find(path) return first(rules.allow_edit, paths.allows, path, folder), path end
  return allow_each(prompt.paths or { prompt.path }, "allow-edit", find)
end

function allow_by_kind.confirm(rules, prompt)
  local question = prompt.question or prompt.text:match("[^\n]*$")
  local rule = first(rules.allow_prompt, function(r) return bridge.re.match(question, r.text) end)
  if not rule then return nil, "no rule allows this question" end
  return "yes", "allow-prompt " .. rule.text
end

function allow_by_kind.other(rules, prompt)
  if (prompt.tool or "") == "" then return nil, NO_RULE end
  local rule = first(rules.allow_tool, function(r) return bridge.text.glob(r.text, prompt.tool) end)
  if not rule then return nil, "no rule allows the tool " .. prompt.tool end
  return "yes", "allow-tool " .. rule.text
end

---@param policy bridge.Policy
---@param prompt bridge.Request
---@return "yes"|"no"|nil, string?
local function ask_policy(policy, prompt)
  local answer, why = policy(prompt)
  if answer ~= nil and answer ~= "yes" and answer ~= "no" then
    bridge.fail("invalid", 'a policy returns "yes", "no" or nil, not ' .. tostring(answer))
  end
  return answer, why and tostring(why) or answer and "policy"
end

---@param given bridge.Rules
---@return bridge.Policy
local function compile(given)
  local rules = {
    allow = compile_all(given.allow, function(text) return commands.rule(text, true) end),
    deny = compile_all(given.deny, commands.rule),
    allow_edit = compile_all(given.allow_edit, paths.rule),
    allow_prompt = compile_all(given.allow_prompt, question_rule),
    allow_tool = compile_all(given.allow_tool, tool_rule),
  }
  return function(prompt)
    if prompt.kind == "trust" then return nil, "only a person trusts a folder" end
    if prompt.whole == false then return nil, prompt.doubt or "the whole request cannot be read" end
    local answer, doubt, why
    if rules.deny[1] and prompt.kind == "command" then
      answer, doubt = check_deny(rules, prompt.command or "")
      if answer then return answer, doubt end
    end
    if given.policy then
      answer, why = ask_policy(given.policy, prompt)
    end
    if doubt and answer ~= "no" then return nil, doubt end
    if answer then return answer, why end
    if not allow_by_kind[prompt.kind] then return nil, why or NO_RULE end
    local allowed, rule = allow_by_kind[prompt.kind](rules, prompt)
    return allowed, not allowed and why or rule
  end
end

local OPTIONS = "allow: string|strings, deny: string|strings, allow_edit: string|strings, "
  .. "allow_prompt: string|strings, allow_tool: string|strings, policy: function"
local method = bridge.define("bridge.rules({" .. OPTIONS .. "})", compile)

return { OPTIONS = OPTIONS, compile = compile, method = method }
