-- Reads what has been typed into an input box, apart from its placeholder and hints.
local colours = require("internal.agent.screen.colours")
local layout = require("internal.agent.screen.rows")

---Splits the words of the cursor's row into typed text and a hint that follows the caret.
---@param row bridge.Row
---@param box bridge.Box
---@param caret_x number
---@param placeholders string[]
---@return bridge.ScreenWord[] typed
---@return string? hint
local function split_hint(row, box, caret_x, placeholders)
  local all, before, after, faint = {}, {}, {}, nil
  for _, word in ipairs(row.words) do
    if word ~= box.sign then
      all[#all + 1] = word
      table.insert(word.x < caret_x and before or after, word)
      if word.x >= caret_x and word ~= row.caret then -- which may hide a hint's style
        -- In some themes typed text is grey too, and then the caret's character has that colour.
        local known = before[#before] or row.caret and row.caret.text ~= " " and row.caret
        local like_typed = known and layout.same_style(word, known)
        faint = faint ~= false and not like_typed and box.is_faint(word)
      end
    end
  end
  local hint = layout.text(after)
  for _, pattern in ipairs(before[1] and {} or placeholders) do
    faint = faint or hint:find(pattern) ~= nil
  end
  -- A command, a mention and a collapsed paste are typed text in a colour of their own.
  local typed = hint:find("^[/@]") or hint:find("^%[[Pp]aste") or hint:find("^%[Image")
  if faint and not typed then return before, hint end
  return all
end

---Whether a row below the cursor is the program's own: typed text is neither faint nor colourful.
---@param row bridge.Row
---@param box bridge.Box
---@return boolean
local function is_status(row, box)
  local used, count = {}, 0
  for _, word in ipairs(row.words) do
    if box.is_faint(word) then return true end
    if not used[word.fg or ""] then
      used[word.fg or ""], count = true, count + 1
    end
  end
  return count >= 3
end

---Fills in the text of a box.
---@param box bridge.Box
---@param rows bridge.Rows
---@param at integer
---@param caret_x number
---@param placeholders string[]
return function(box, rows, at, caret_x, placeholders)
  box.is_faint = colours.faintness(rows, box.first, box.last + 4)
  local margin, typed = box.sign and box.sign.stop + 1 or math.huge, {}
  for number = box.first, box.last do
    local row = rows[number]
    local words = number == box.first and box.sign and { unpack(row.words, 2) } or row.words
    if number == at then
      words, box.hint = split_hint(row, box, caret_x, placeholders)
    elseif number > at and is_status(row, box) then
      break
    end
    typed[#typed + 1] = words
    margin = math.min(margin, words[1] and words[1].x or margin)
  end
  while #typed > at - box.first + 1 and not typed[#typed][1] do
    typed[#typed] = nil
  end
  for i, words in ipairs(typed) do
    typed[i] = layout.text(words, margin)
  end
  box.text = table.concat(typed, "\n")
  if box.text == "" and not box.hint then -- typed spaces show only in the caret's position
    box.text = (" "):rep(math.max(caret_x - (box.sign and margin or box.margin), 0))
  end
  -- Shell mode is as much in the way as a draft.
  if box.sign and box.sign.text == "!" then box.text = "!" .. box.text end
end
