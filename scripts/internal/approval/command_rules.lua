-- Matches commands against rules: strictly for an allow rule, and loosely for a deny rule.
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
---These can run commands that do not appear in their arguments.
local INTERPRETERS = set([[sh bash zsh dash ksh fish csh tcsh eval source xargs parallel watch su
  alias trap hash]])

---The words as one line: as they were written (`source`), or without their quoting (`text`).
---@param words bridge.Word[]
---@param field "source"|"text"
---@return string
function commands.join(words, field)
  local parts = {}
  for i, word in ipairs(words) do
    parts[i] = word[field]
  end
  return table.concat(parts, " ")
end

---Whether a rule's word is a path in the home folder with a wildcard, such as `~/notes/*`.
---@param word bridge.Word
---@return boolean
local function is_home_glob(word) return word.source:find("^~/[%w_./-]*[*?][%w_./*?-]*$") ~= nil end

---@class bridge.CommandRule
---@field text string
---@field words bridge.Word[] Without a last `*`.
---@field open boolean It ends in `*`.
---@field exact boolean It has no wildcard.

---@param text string
---@param may_expand? boolean its arguments may be words that the shell expands
---@return bridge.CommandRule
function commands.rule(text, may_expand)
  local list, problem = bridge.text.commands(text)
  local words, exact, expands = list[1] or {}, true, false
  for i, word in ipairs(words) do
    if word.kind == "expansion" and (i == 1 or not may_expand) then
      problem = problem or "a word that the shell would expand"
    end
    exact = exact and not (word.kind == "glob" and word.text:find("[*?]") or is_home_glob(word))
    expands = expands or word.kind == "expansion"
  end
  problem = problem or words[1] and words[1].input and "a here-document" or nil
  -- Further commands are allowed only inside the words of the first, as in `$(go list)`.
  local nested = expands and commands.join(words, "source"):gsub("%s", "") == text:gsub("%s", "")
  if problem or #list ~= 1 and not nested then
    problem = problem or (#list == 0 and "no command" or "several commands")
    bridge.fail("argument", "the rule '" .. text .. "' has " .. problem, {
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
local function word_matches(pattern, text)
  return pattern.text == text or pattern.kind == "glob" and bridge.text.glob(pattern.text, text)
end

---@param path string
---@return string
local function program_name(path) return (path:lower():gsub("^.*/", "")) end

---Like `word_matches`, but ignores the program's folder, and case, as some file systems do.
---@param pattern bridge.Word
---@param text string
---@return boolean
local function program_matches(pattern, text)
  local name = { text = program_name(pattern.text), kind = pattern.kind }
  return word_matches(name, program_name(text))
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

---Whether the command's words match the rule's. wildcards.lua checks what each wildcard matched.
---@param rule bridge.CommandRule
---@param words bridge.Word[]
---@return boolean
function commands.allows(rule, words)
  return matches(rule, words, function(pattern, word)
    if pattern.source == word.source then return true end
    if pattern.kind == "expansion" then
      return is_home_glob(pattern)
        and word.source:find("^~/[%w_./-]*$") ~= nil
        and not word.text:find("..", 1, true)
        and bridge.text.glob(pattern.text, word.text)
    end
    local rest = word.text:sub(#(pattern.text:match("^[^*?]*/") or "") + 1)
    local goes_up = ("/" .. rest .. "/"):find("/../", 1, true)
    return word.kind == "literal"
      and (pattern.text == word.text or not goes_up and word_matches(pattern, word.text))
  end)
end

---Whether the command is certainly the one that the rule names.
---@param rule bridge.CommandRule
---@param words bridge.Word[]
---@return boolean
function commands.denies(rule, words)
  return matches(rule, words, function(pattern, word, i)
    local compare = i == 1 and program_matches or word_matches
    return word.kind == "literal" and compare(pattern, word.text)
  end)
end

---Whether the words after `start` may hold a rule's option in another spelling: `-rf` as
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

---Whether the command might be the one that the rule names: it has the rule's program somewhere,
---followed in any order by the rule's other words, or by words that could expand to them.
---@param rule bridge.CommandRule
---@param words bridge.Word[]
---@return boolean
function commands.may_deny(rule, words)
  local start
  for i = #words, 1, -1 do
    if not rule.words[1] or program_matches(rule.words[1], words[i].text) then start = i end
  end
  for r = 2, start and #rule.words or 0 do
    local pattern = rule.words[r]
    local found = pattern.kind == "glob" and pattern.text == "*"
      or pattern.text:find("^%-.") and has_options(pattern.text, words, start)
    for i = start + 1, #words do
      local text = words[i].text
      found = found
        or words[i].kind ~= "literal"
        or word_matches(pattern, text)
        or word_matches(pattern, text:match("^[^=]*"))
    end
    if not found then return false end
  end
  return start ~= nil
end

---Whether the command may run a program that none of its words names.
---@param words bridge.Word[]
---@return boolean
function commands.is_indirect(words)
  local wrapped = false
  for i, word in ipairs(words) do
    local name = program_name(word.text)
    if INTERPRETERS[name] or name == "." and i == 1 then return true end
    if word.kind ~= "literal" and (wrapped or i == 1) then return true end
    -- `env -S` splits one word into a command.
    local splits = word.text:find("%s") or word.text:find("^%-%a*S") or word.text:find("^%-%-sp")
    if wrapped and splits then return true end
    wrapped = wrapped or WRAPPERS[name]
  end
  return false
end

return commands
