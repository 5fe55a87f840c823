-- Reads the screen of any agent by its structure: the input box is where the cursor is, and a dialog
-- is a list of choices that has taken the cursor's place.
local boxes, layout = require("internal.agent.screen.box"), require("internal.agent.screen.rows")
local screens = require("lib.screens")

local reader = {}

---How far above the input box a status line may be, in rows.
local STATUS_ROWS = 16

---@param screen bridge.Screen
---@param rows bridge.Rows
---@param last integer
---@return bridge.Dialog?
local function find_dialog(screen, rows, last)
  return require("internal.agent.screen.dialog").find(screen, rows, last)
end

---@param dialog bridge.Dialog
---@return bridge.Classified
local function asking(dialog)
  local prompt = dialog.prompt
  if prompt.kind == "trust" then
    return { state = "starting", rule = "trust dialog", prompt = prompt }
  end
  local rule = prompt.no and "permission dialog" or "menu or question"
  return { state = "asking", rule = rule, prompt = prompt, body = dialog.body }
end

---Whether what looks like an input box is a row of this dialog, or a text field in it.
---@param box bridge.Box
---@param dialog bridge.Dialog
---@param rows bridge.Rows
---@return boolean
local function is_part_of(box, dialog, rows)
  local choice, bg = dialog.choices[#dialog.choices], rows[box.first].bg
  if not (choice and dialog.waiting) then return false end
  return choice.row >= box.first or bg ~= nil and rows[choice.row].bg == bg
end

---Whether a box is the search field of a menu, where Enter would pick an entry.
---@param box bridge.Box
---@param footer string in lower case
---@return boolean
local function is_search_field(box, footer)
  if box.text ~= "" and box.enclosed then return false end
  local hint = (box.hint or ""):lower()
  for _, word in ipairs({ "search", "filter", "type to " }) do
    if screens.starts(hint, word) then return true end
  end
  return footer:find("esc%a* to [cg][alo][no ]") ~= nil -- cancel, close or go back
end

---The sign that a turn is running, if there is one. The transcript can quote any words, so above
---the box only a faint timer or a spinner counts.
---@param screen bridge.Screen
---@param rows bridge.Rows
---@param box bridge.Box
---@param footer string
---@return string?
local function sign_of_work(screen, rows, box, footer)
  if footer:find("esc[%l ]* interrupt") or footer:find("esc to int") then
    return "hint in the footer"
  end
  local lines = screen.lines
  for number = box.first - 1, math.max(box.first - STATUS_ROWS, 1), -1 do
    local line = lines[number]
    local spinner = line:find("\226[\160-\163][\128-\191] %a") -- It may be a label in a rule.
    if spinner and (rows[number].rule or not line:sub(1, spinner - 1):find("%S")) then
      return "spinner"
    end
    if line:find("%(.*esc") and line:find("%ds") then
      for _, word in ipairs(rows[number].words) do
        if word.text:find("%ds") and box.is_faint(word) then return "status line" end
      end
    end
  end
end

---@param screen bridge.Screen
---@param profile? bridge.Profile
---@return bridge.Classified
function reader.read(screen, profile)
  local rows = layout.of(screen)
  local box = boxes.find(screen, rows, profile or {})
  local footer = box and screens.join(screen.lines, box.last + 1, screen.height):lower() or ""
  local search = box and is_search_field(box, footer)
  if not (box and box.enclosed) or search then
    local dialog = find_dialog(screen, rows, screen.height)
    if
      dialog and (box and is_part_of(box, dialog, rows) or (search or not box) and dialog.waiting)
    then
      return asking(dialog)
    end
  end
  if not box or search then return screens.unrecognised(screen) end
  local seen = screens.composing(box.text, sign_of_work(screen, rows, box, footer))
  seen.box = box
  return seen
end

---The dialog that stands above an input box. It looks like transcript, so another witness has to
---say that it is there, and it gets no keys.
---@param screen bridge.Screen
---@param box bridge.Box?
---@return bridge.Classified?
function reader.dialog_above(screen, box)
  local rows, last = layout.of(screen), box and box.first - 1 or screen.height
  local dialog = find_dialog(screen, rows, rows[last].rule and last - 1 or last)
  if not (dialog and dialog.choices[2]) then return nil end
  dialog.prompt.yes, dialog.prompt.no = nil, nil
  return asking(dialog)
end

return reader
