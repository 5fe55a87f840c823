-- Finds the conversation whose recent text is on a pane's screen, and in no other conversation.
local stream = require("internal.agent.records.stream")
local strings_in = require("internal.agent.calls").strings_in

local TAIL_BYTES = 256 * 1024
local RECENT_TEXTS = 8 -- of each conversation, to look for on the screen
local EDGE_BYTES = 400 -- of each end of such a text
local PIECE_LETTERS, MIN_LETTERS = 20, 8

---What is left of a text however it is wrapped, framed or rendered as Markdown.
---@param text string
---@return string
local function letters(text)
  return (text:gsub("\226[\128-\175].", ""):gsub("\194\160", ""):gsub("[^%w\128-\255]+", ""))
end

---@param conversation bridge.Conversation
---@param source bridge.Source
---@return { said: string[], all: string[] } texts `all` adds the tools' output
local function texts_of(conversation, source)
  local said, all = {}, {}
  stream
    .open(conversation, source, { bytes = TAIL_BYTES }, function(event)
      local text = event.text
        or event.arguments and table.concat(strings_in(event.arguments, {}), " ")
      all[#all + 1] = text
      said[#said + 1] = event.type ~= "result" and event.type ~= "turn_end" and text or nil
    end)
    :update()
  return { said = said, all = all }
end

---The pieces of the last texts that are on the screen.
---@param said string[]
---@param screen string
---@return string[]
local function visible_pieces(said, screen)
  local pieces = {}
  for i = math.max(#said - RECENT_TEXTS + 1, 1), #said do
    for _, edge in ipairs({ said[i]:sub(1, EDGE_BYTES), said[i]:sub(-EDGE_BYTES) }) do
      edge = letters(edge)
      for at = 1, #edge >= MIN_LETTERS and #edge or 0, PIECE_LETTERS / 2 do
        local piece = edge:sub(1, at + PIECE_LETTERS - 1):sub(-PIECE_LETTERS)
        pieces[#pieces + 1] = screen:find(piece, 1, true) and piece or nil
      end
    end
  end
  return pieces
end

---@param conversation bridge.Conversation
---@param sources bridge.Source[]
---@return bridge.Source?
return function(conversation, sources)
  local texts = {}
  for _, source in ipairs(sources) do
    texts[source] = source.path and not source.parent and texts_of(conversation, source) or nil
  end
  if not next(texts) then return end
  local lines, banner = conversation.pane:screen().lines, conversation.records.banner
  local top = banner and require("lib.screens").find(lines, banner, #lines, 1, -1)
  local screen = letters(table.concat(lines, "", top or 1))

  local function is_only_in(source, piece)
    for other, text in pairs(texts) do
      if other ~= source then
        text.letters = text.letters or letters(table.concat(text.all))
        if text.letters:find(piece, 1, true) then return false end
      end
    end
    return true
  end
  local found
  for source, text in pairs(texts) do
    for _, piece in ipairs(visible_pieces(text.said, screen)) do
      if is_only_in(source, piece) then
        if found then return end
        found = source
        break
      end
    end
  end
  return found
end
