-- Reads and edits JSON that may have comments and trailing commas, as settings files do.
local jsonc = {}

---@class bridge.Token
---@field text string
---@field first integer
---@field last integer

---Everything but space and comments.
---@param text string
---@return bridge.Token[]
local function tokens_of(text)
  local tokens, first = {}, text:find("%S", text:find("^\239\187\191") and 4 or 1)
  while first do
    local two, last = text:sub(first, first + 1), first
    if two == "//" then
      last = text:find("\n", first, true) or #text
    elseif two == "/*" then
      last = select(2, text:find("*/", first + 2, true)) or #text
    else
      if two:sub(1, 1) == '"' then
        last = text:find('["\\]', first + 1) or #text
        while text:sub(last, last) == "\\" do
          last = text:find('["\\]', last + 2) or #text + 1
        end
      elseif two:find("^[%w-]") then
        last = select(2, text:find("^[%w.+-]+", first)) --[[@as integer]]
      end
      tokens[#tokens + 1] = { text = text:sub(first, last), first = first, last = last }
    end
    first = text:find("%S", last + 1)
  end
  return tokens
end

---A text with no value in it is an empty table.
---@param text string
---@return any
function jsonc.decode(text)
  local strict, value = pcall(bridge.json.decode, text)
  if strict then return value end
  local words = {}
  for _, token in ipairs(tokens_of(text)) do
    local closes = words[#words] == "," and token.text:find("^[]}]")
    words[#words + (closes and 0 or 1)] = token.text
  end
  return words[1] and bridge.json.decode(table.concat(words, " ")) or {}
end

---Removes the member `name` of the top-level member `parent`, and its comma. The rest is unchanged.
---@param text string
---@param parent string
---@param name string
---@return string
function jsonc.cut(text, parent, name)
  local tokens, depth, inside, start = tokens_of(text), 0, false, nil
  for i, token in ipairs(tokens) do
    local word, is_key = token.text, tokens[i + 1] and tokens[i + 1].text == ":"
    if start and depth == 2 and (word == "," or word == "}") then
      local before, from, to = tokens[start - 1], tokens[start].first, tokens[i - 1].last
      local head, tail = text:sub(1, from - 1), text:sub(to + 1)
      if word == "," then
        tail = text:sub(to + 1, token.first - 1) .. text:sub(token.last + 1)
      elseif before.text == "," then
        head = text:sub(1, before.first - 1) .. text:sub(before.last + 1, from - 1)
      end
      local line_end = tail:match("^[ \t]*\r?\n")
      local above = line_end and head:match("^(.*\n)[ \t]*$")
      return above and above .. tail:sub(#line_end + 1) or head .. tail
    elseif word == "{" or word == "[" then
      depth = depth + 1
    elseif word == "}" or word == "]" then
      depth = depth - 1
    elseif is_key and depth == 1 then
      inside = bridge.json.decode(word) == parent
    elseif is_key and depth == 2 and inside and bridge.json.decode(word) == name then
      start = i
    end
  end
  return text
end

return jsonc
