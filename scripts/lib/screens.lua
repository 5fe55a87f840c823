-- Helpers for profiles that read a screen. Rows count from 1.
local screens = {}

---@param text string?
---@param prefix string
---@return boolean
function screens.starts(text, prefix) return text ~= nil and text:sub(1, #prefix) == prefix end

---@param text string?
---@param part string
---@return boolean
function screens.has(text, part) return text ~= nil and text:find(part, 1, true) ~= nil end

-- What packagers put around a name: .claude-unwrapped, codex-x86_64-unknown-linux-musl, codex.js.
local PACKAGED = [[\A\.*(.+?)(?:-(?:un)?wrapped_*|-v?\d+\.\d[\w.]*|]]
  .. [[(?:-linux|-darwin|-macos)?[-_](?:x86_64|aarch64|arm64|amd64|x64)(?:[-_][\w.-]+)?|\.[cm]?js|\.exe)*\z]]

---The name of the program, or of the script that node or bun runs, without what packagers add to it.
---@param process bridge.Process
---@return string name
---@return string path
function screens.program(process)
  local argv = process.argv
  local path = argv[1] or ""
  local name = path:match("[^/]*$")
  if name == "node" or name == "nodejs" or name == "bun" then
    local i = 2
    while screens.starts(argv[i], "-") do
      i = i + ((argv[i] == "-r" or argv[i] == "--require" or argv[i] == "--import") and 2 or 1)
    end
    path = argv[i] or path
    name = path:match("[^/]*$")
  end
  return bridge.re.match(name, PACKAGED) or name, path
end

---The first row from `from` to `to`, in steps of `step`, that matches a Lua pattern.
---@param lines string[]
---@param pattern string
---@param from integer
---@param to integer
---@param step integer
---@return integer?
function screens.find(lines, pattern, from, to, step)
  for row = from, to, step do
    if lines[row] and lines[row]:find(pattern) then return row end
  end
end

---The last row with text at or above `row` (default: on the screen), or 0.
---@param lines string[]
---@param row integer?
---@return integer
function screens.last(lines, row)
  row = row or #lines
  while row > 0 and (lines[row] or "") == "" do
    row = row - 1
  end
  return row
end

---@param lines string[]
---@param first integer
---@param last integer
---@param separator string? default a newline
---@return string
function screens.join(lines, first, last, separator)
  return table.concat(lines, separator or "\n", math.max(first, 1), math.min(last, #lines))
end

---A prompt of kind "other" that is made of these rows.
---@param lines string[]
---@param first integer
---@param last integer
---@return bridge.Prompt
function screens.prompt(lines, first, last)
  first = math.max(first, 1)
  local text = screens.join(lines, first, last)
  return { kind = "other", text = text, whole = false, first_row = first, last_row = last }
end

---The state of a screen that shows an input box and no dialog.
---@param composer string
---@param working string|false|nil the rule that saw work in progress
---@return bridge.Classified
function screens.composing(composer, working)
  if working then return { state = "working", rule = working, composer = composer } end
  if composer == "" then return { state = "idle", rule = "empty input box", composer = "" } end
  return { state = "draft", rule = "text in the input box", composer = composer }
end

---The state of a screen on which an agent's rules found nothing.
---@param screen bridge.Screen
---@return bridge.Classified
function screens.unrecognised(screen)
  if screens.last(screen.lines) == 0 then return { state = "starting", rule = "blank screen" } end
  return { state = "unknown", rule = "no input box and no dialog" }
end

---A yes-or-no question that ends at the cursor, and the line that asks it.
---@param screen bridge.Screen
---@return bridge.Classified?
---@return string?
function screens.question(screen)
  local lines, row = screen.lines, screen.cursor_y + 1
  ---@param text string
  local function columns(text) return select(2, text:gsub("[^\128-\191]", "")) end
  local line, first = lines[row] or "", row
  if screen.cursor_x < columns(line) then return end
  while first > 1 and columns(lines[first - 1] or "") >= screen.width - 1 do
    first = first - 1
    line = lines[first] .. line
  end
  local yes, no = line:lower():match("[%[(](ye?s?) ?/ ?(no?)[^%s]*[%])][%s?:>]*$")
  if not yes then return end
  local prompt = screens.prompt(lines, first - 3, row)
  prompt.kind, prompt.yes, prompt.no = "confirm", { yes, "Enter" }, { no, "Enter" }
  return { state = "asking", rule = "yes-or-no question at the cursor", prompt = prompt }, line
end

return screens
