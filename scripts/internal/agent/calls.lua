-- Finds which of an agent's unfinished calls a dialog could be about. Dialogs wrap, indent and cut
-- what they show, so only letters and digits are compared. Keeping an extra call is safe, since
-- the policy must give all of them the same answer.
local calls = {}

---This many letters in a row do not match by chance.
local CONVINCING = 20

---@param text string
---@return string
local function letters(text) return (bridge.re.gsub(text, "[^A-Za-z0-9]+", ""):lower()) end

---@param text string
---@param part string
---@return boolean
local function has(text, part) return part ~= "" and text:find(part, 1, true) ~= nil end

---@param value any
---@param found string[]
---@return string[]
local function strings_in(value, found)
  if type(value) == "string" then found[#found + 1] = value end
  for _, item in pairs(type(value) == "table" and value or {}) do
    strings_in(item, found)
  end
  return found
end
calls.strings_in = strings_in

---What any dialog about a call shows, if it has room: its command, its files or its tool.
---@param call bridge.Call
---@return string[]
local function subjects(call)
  if call.command then return { call.command } end
  local found = {}
  for i, path in ipairs(call.paths or {}) do
    found[i] = path:match("[^/]*$")
  end
  if found[1] then return found end
  local tool = call.tool or ""
  return strings_in(call.arguments, { tool:match(".*__(.+)") or tool:match("[^_.]*$") })
end

---How whole rows of the dialog spell a command: "all" of it, a "part", or nil.
---@param rows string[]
---@param command string
---@param width integer
---@return "all"|"part"|nil
local function spelling(rows, command, width)
  local text, found = letters(command), nil
  local may_be_cut = #command > width / 2 or command:find("\n", 1, true)
  for first = 1, #rows do
    local run = ""
    for row = first, #rows do
      run = run .. rows[row]
      if run == text then return "all" end
      if not has(text, run) then break end
      if may_be_cut and (#run >= CONVINCING or text:sub(1, #run) == run) then found = "part" end
    end
  end
  return found
end

---@class bridge.DialogText
---@field rows string[] The letters of each row that has any.
---@field all string
---@field lines string[]
---@field width integer

---Whether a text holds a long row of the dialog.
---@param dialog bridge.DialogText
---@param text string letters
---@return boolean
local function holds_a_row(dialog, text)
  for _, row in ipairs(dialog.rows) do
    if #row >= CONVINCING and has(text, row) then return true end
  end
  return false
end

---Whether the dialog shows something of the call, and the text that it certainly shows.
---@param dialog bridge.DialogText
---@param call bridge.Call
---@return boolean shown
---@return string? certain
local function shows(dialog, call)
  if call.command then
    local found = spelling(dialog.rows, call.command, dialog.width)
    return found ~= nil, found == "all" and letters(call.command) or nil
  end
  local shown = false
  for _, subject in ipairs(subjects(call)) do
    -- A name with a dot in it cannot be one of the dialog's own words.
    if call.paths and subject:find("%w%.%w") and has(table.concat(dialog.lines), subject) then
      return true, letters(subject)
    end
    shown = shown or has(dialog.all, letters(subject):sub(1, 2 * CONVINCING))
  end
  return shown or holds_a_row(dialog, letters(table.concat(strings_in(call.arguments, {}))))
end

---Whether a dialog that shows another call, and nothing of this one, cannot be about this one.
---Without control characters, a call can imitate only text that its arguments hold.
---@param dialog bridge.DialogText
---@param call bridge.Call
---@param other string? the letters of the call that is certainly shown
---@return boolean
local function rules_out(dialog, call, other)
  local subject = call.command or table.concat(call.paths or { call.tool })
  local text = table.concat(strings_in(call.arguments, { subject }))
  local may_imitate = bridge.re.match(text, [=[[\x00-\x08\x0b-\x1f\x7f]]=])
    or other and has(letters(text), other)
    or not other and holds_a_row(dialog, letters(text))
  -- A dialog would show a short and plain call whole.
  local is_short = #subject <= 3 * dialog.width
    and letters(subject) ~= ""
    and not subject:find("[^ -~]")
  return not (may_imitate or has(dialog.all, letters(subject)))
    and (call.elsewhere or other ~= nil and is_short)
end

---The calls that a dialog could be about, the likeliest first. There are none unless it shows one,
---or one of them cannot be read.
---@param lines string[] the dialog's rows above its choices
---@param width integer the pane's
---@param open bridge.Call[]
---@return bridge.Call[]
function calls.matching(lines, width, open)
  local dialog = { rows = {}, lines = lines, width = width }
  for _, line in ipairs(lines) do
    local row = letters(line)
    dialog.rows[#dialog.rows + 1] = row ~= "" and row or nil
  end
  dialog.all = table.concat(dialog.rows)

  local found, hidden, certain = {}, {}, nil
  for _, call in ipairs(open) do
    local shown, text = shows(dialog, call)
    local list = (shown or call.kind == "other") and found or hidden
    table.insert(list, text and not certain and 1 or #list + 1, call)
    certain = certain or text
  end
  for _, call in ipairs(found[1] and hidden or {}) do
    if not rules_out(dialog, call, certain) then found[#found + 1] = call end
  end
  return found
end

return calls
