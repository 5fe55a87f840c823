-- Finds the agent that a command starts, and adds the flags that its profile asks for.
local profiles = require("internal.agent.profiles")

---Words that run the program which follows them.
local WRAPPERS = " exec env nice nohup time caffeinate node bun bunx npx npm pnpm pnpx yarn dlx x "
---Their flags that take a value.
local TAKES_VALUE = " -p --package --prefix --registry --cache -u -C "

local command = {}

---@class bridge.CommandWord
---@field text string
---@field first? boolean It begins a command.
---@field stop? integer Where it ends in a shell line.

---@param line string
---@return bridge.CommandWord[]
local function words_of(line)
  local function blank(quoted) return ("_"):rep(#quoted) end
  local masked = bridge.re.gsub(line, [[(?s)\\.|'[^']*'|"(?:\\.|[^"\\])*"]], blank)
  local words = {}
  for gap, start, stop in masked:gmatch("([%s;&|()]*)()[^%s;&|()]+()") do
    local text = line:sub(start, stop - 1):gsub("['\"]", "")
    words[#words + 1] = { text = text, first = gap:find("[\n;&|(]") ~= nil, stop = stop - 1 }
  end
  return words
end

---@param words bridge.CommandWord[]
---@return integer? index
---@return string? name
local function find_agent(words)
  local expecting, wrapped = true, false
  for i, word in ipairs(words) do
    local is_value = wrapped and TAKES_VALUE:find(" " .. words[i - 1].text .. " ", 1, true)
    if word.first or expecting and not is_value then
      local program = word.text:match("[^/]*$")
      if wrapped then -- It may be a package: @google/gemini-cli@latest
        program = bridge.re.gsub(program, "(?:-code|-cli|-ai)?(?:@.*)?$", "")
      end
      local name = profiles.name_of({ { pid = 0, argv = { program } } })
      if profiles.is_agent(name) then return i, name end
      local wraps = WRAPPERS:find(" " .. program .. " ", 1, true) ~= nil
      expecting, wrapped =
        wraps or bridge.re.match(word.text, [[^[-\d]|=]]) ~= nil, wrapped or wraps
    end
  end
end

---@param agent string?
---@param argv string[]
---@return string[]
local function missing_flags(agent, argv)
  local given, missing = "\0" .. table.concat(argv, "\0") .. "\0", {}
  for _, flag in ipairs(agent and profiles.flags(agent) or {}) do
    missing[#missing + 1] = not given:find("\0" .. flag .. "\0", 1, true) and flag or nil
  end
  return missing
end

---@class bridge.Program
---@field argv string[]
---@field agent? string The profile that is expected to know it.
---@field name? string What has to be on PATH.

---@param given string|string[]
---@return bridge.Program
function command.prepare(given)
  local line = type(given) == "string" and given or nil
  local words, texts = line and words_of(line) or {}, {}
  for i, word in ipairs(type(given) == "table" and given or words) do
    texts[i] = line and word.text or tostring(word)
    words[i] = words[i] or { text = texts[i] }
  end
  if (texts[1] or "") == "" then bridge.fail("invalid", "the command is empty") end
  local at, agent = find_agent(words)
  local missing = missing_flags(agent, texts)
  for i = #missing, 1, -1 do
    if line then
      local stop = words[at].stop --[[@as integer]]
      line = line:sub(1, stop) .. " " .. bridge.text.shell(missing[i]) .. line:sub(stop + 1)
    else
      table.insert(texts, at + 1, missing[i])
    end
  end
  if not line then return { argv = texts, agent = agent, name = texts[1] } end
  local name = (line .. " "):match("^%s*([%w/_.+-]+)%s")
  return { argv = { "/bin/sh", "-c", line }, agent = agent, name = name }
end

---The flags that a running agent should have and lacks, as when a script has started it.
---@param pane bridge.Pane
---@return string[]
function command.lacking(pane)
  local name, _, process = pane:agent()
  return missing_flags(name, process and process.argv or {})
end

return command
