---The start of a text: at most this many bytes, and only whole characters.
---@param text string
---@param bytes integer
---@return string
return function(text, bytes)
  if #text <= bytes then return text end
  return text:sub(1, bytes + 1):match("^(.*)[^\128-\191]") or ""
end
