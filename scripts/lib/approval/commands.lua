-- What a rule for commands means. An allow rule is read narrowly, and a deny rule widely.
local commands = {}

---@param words string
---@return table<string, boolean>
local function set(words)
  local all = {}
  for word in words:gmatch("%S+") do
    all[word] = true
  end
  return all
end

---These run the command that their arguments name.
local WRAPPERS = set([[env sudo doas command builtin exec nohup nice ionice timeout time setsid
  stdbuf flock chroot find busybox noglob nocorrect repeat caffeinate strace -]])
---These run commands that their arguments need not show.
local INTERPRETERS = set([[sh bash zsh dash ksh fish csh tcsh eval source xargs parallel watch su
  alias trap hash]])

---@class bridge.CommandRule
---@field text string
---@field words bridge.Word[] Without a last `*`.
---@field open boolean It ends in `*`.
---@field exact boolean It has no wildcard.

---@param text string
---@return bridge.CommandRule
function commands.rule(text)
  local list, more = bridge.text.commands(text)
  local words, exact = list[1] or {}, true
  for _, word in ipairs(words) do
    more = more or word.kind == "expansion" and "a word that the shell would expand" or nil
    exact = exact and word.kind == "literal"
  end
  if more or #list ~= 1 then
    more = more or (#list == 0 and "no command" or "several commands")
    bridge.fail("argument", "the rule '" .. text .. "' has " .. more, {
      hint = "a rule is the words of one command, such as 'go test *'",
    })
  end
  local open = words[#words].kind == "glob" and words[#words].text == "*"
  if open then words[#words] = nil end
  return { text = text, words = words, open = open, exact = exact }
end

---@param pattern bridge.Word
---@param text string
---@return boolean
local function fits(pattern, text)
  return pattern.text == text or pattern.kind == "glob" and bridge.text.glob(pattern.text, text)
end

---The same, as a file system that ignores case would find a program in any folder.
---@param pattern bridge.Word
---@param text string
---@return boolean
local function names(pattern, text)
  local name = { text = pattern.text:lower():match("[^/]*$"), kind = pattern.kind }
  return fits(name, text:lower():match("[^/]*$"))
end

---@param rule bridge.CommandRule
---@param words bridge.Word[]
---@param test fun(pattern: bridge.Word, text: string, position: integer): boolean
---@return boolean
local function matches(rule, words, test)
  if #words < #rule.words or #words > #rule.words and not rule.open then return false end
  for i, pattern in ipairs(rule.words) do
    if words[i].kind ~= "literal" or not test(pattern, words[i].text, i) then return false end
  end
  return words[1].kind == "literal"
end

---@param rule bridge.CommandRule
---@param words bridge.Word[]
---@return boolean
function commands.allows(rule, words)
  return matches(rule, words, function(pattern, text)
    local climbs = ("/" .. text .. "/"):find("/../", 1, true)
    return pattern.text == text or not climbs and fits(pattern, text)
  end)
end

---Whether the command is certainly the one that the rule names.
---@param rule bridge.CommandRule
---@param words bridge.Word[]
---@return boolean
function commands.denies(rule, words)
  return matches(
    rule,
    words,
    function(pattern, text, i) return (i == 1 and names or fits)(pattern, text) end
  )
end

---Whether it may be: it has the rule's program somewhere, and the rule's other words after that in
---any order, or words that could become them.
---@param rule bridge.CommandRule
---@param words bridge.Word[]
---@return boolean
function commands.resembles(rule, words)
  local start
  for i = #words, 1, -1 do
    if not rule.words[1] or names(rule.words[1], words[i].text) then start = i end
  end
  for r = 2, start and #rule.words or 0 do
    local pattern = rule.words[r]
    local found = pattern.kind == "glob" and pattern.text == "*"
    for i = start + 1, #words do
      local text = words[i].text
      found = found
        or words[i].kind ~= "literal"
        or fits(pattern, text)
        or fits(pattern, text:match("^[^=]*"))
    end
    if not found then return false end
  end
  return start ~= nil
end

---Whether the command may run a program that none of its words names.
---@param words bridge.Word[]
---@return boolean
function commands.indirect(words)
  local wrapped = false
  for i, word in ipairs(words) do
    local name = word.text:lower():match("[^/]*$")
    if INTERPRETERS[name] or name == "." and i == 1 then return true end
    if word.kind ~= "literal" and (wrapped or i == 1) then return true end
    if
      wrapped and (word.text:find("%s") or word.text:find("^%-%a*S") or word.text:find("^%-%-sp"))
    then
      return true -- env -S makes a command of one word
    end
    wrapped = wrapped or WRAPPERS[name]
  end
  return false
end

return commands
