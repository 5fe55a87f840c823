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

---Whether the source has nothing but these words, so that its other commands are inside them.
---@param source string
---@param words bridge.Word[]
---@return boolean
local function is_one_command(source, words)
  local sources = {}
  for i, word in ipairs(words) do
    sources[i] = word.source
  end
  return table.concat(sources):gsub("%s", "") == source:gsub("%s", "")
end

---@class bridge.CommandRule
---@field text string
---@field words bridge.Word[] Without a last `*`.
---@field open boolean It ends in `*`.
---@field exact boolean It has no wildcard.

---@param text string
---@param may_expand? boolean its arguments may be words that the shell expands
---@return bridge.CommandRule
function commands.rule(text, may_expand)
  local list, more = bridge.text.commands(text)
  local words, exact = list[1] or {}, true
  local substitutes = false
  for i, word in ipairs(words) do
    if word.kind == "expansion" and (i == 1 or not may_expand) then
      more = more or "a word that the shell would expand"
    end
    exact = exact and not (word.kind == "glob" and word.text:find("[*?]"))
    substitutes = substitutes or word.kind == "expansion"
  end
  more = more or words[1] and words[1].input and "a here-document" or nil
  if more or #list ~= 1 and not (substitutes and is_one_command(text, words)) then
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

---@param path string
---@return string
local function program_name(path) return (path:lower():gsub("^.*/", "")) end

---The same, as a file system that ignores case would find a program in any folder.
---@param pattern bridge.Word
---@param text string
---@return boolean
local function names(pattern, text)
  local name = { text = program_name(pattern.text), kind = pattern.kind }
  return fits(name, program_name(text))
end

---@param rule bridge.CommandRule
---@param words bridge.Word[]
---@param test fun(pattern: bridge.Word, word: bridge.Word, position: integer): boolean
---@return boolean
local function matches(rule, words, test)
  if #words < #rule.words or #words > #rule.words and not rule.open then return false end
  for i, pattern in ipairs(rule.words) do
    if not test(pattern, words[i], i) then return false end
  end
  return words[1].kind == "literal"
end

---Whether the command has the rule's shape. What its wildcards stand for is checked apart.
---@param rule bridge.CommandRule
---@param words bridge.Word[]
---@return boolean
function commands.allows(rule, words)
  return matches(rule, words, function(pattern, word)
    if pattern.source == word.source then return true end
    if pattern.kind == "expansion" then -- ~/notes/* has a wildcard as /notes/* does
      local plain = "^~/[%w_./*?-]*$"
      return pattern.source:find(plain) ~= nil
        and word.source:find("^~/[%w_./-]*$") ~= nil
        and not word.text:find("..", 1, true)
        and bridge.text.glob(pattern.text, word.text)
    end
    local rest = word.text:sub(#(pattern.text:match("^[^*?]*/") or "") + 1)
    local climbs = ("/" .. rest .. "/"):find("/../", 1, true)
    return word.kind == "literal"
      and (pattern.text == word.text or not climbs and fits(pattern, word.text))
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
    function(pattern, word, i)
      return word.kind == "literal" and (i == 1 and names or fits)(pattern, word.text)
    end
  )
end

---Whether some words may give all the options of a rule's word in another spelling: `-rf` as
---`-fr`, `-r -f` or `--recursive --force`, and `--force` as `-f`, `--forc` or `--force-with-lease`.
---@param option string
---@param words bridge.Word[]
---@param start integer
---@return boolean
local function has_options(option, words, start)
  local long, letters, initials = option:match("^%-%-(%w[^=]*)$"), "", ""
  for i = start + 1, #words do
    local name = words[i].text:match("^%-%-(%w[^=]*)")
    local known = long or option:sub(2) -- Go takes one dash or two
    if name and (known:sub(1, #name) == name or name:sub(1, #known) == known) then return true end
    letters = letters .. (words[i].text:match("^%-(%w+)") or "")
    initials = initials .. (name or ""):sub(1, 1)
  end
  local wanted = long and long:sub(1, 1) or option:match("^%-(%w+)$")
  local given = (letters .. (long and "" or initials)):lower()
  for letter in (wanted or ""):lower():gmatch(".") do
    if not given:find(letter, 1, true) then return false end
  end
  return wanted ~= nil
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
      or pattern.text:find("^%-.") and has_options(pattern.text, words, start)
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
    local name = program_name(word.text)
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
