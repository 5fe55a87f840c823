-- Shortens a text without splitting a character.

---At most `bytes` bytes from the start of the text, or from its end if `bytes` is negative.
---@param text string
---@param bytes integer
---@return string
return function(text, bytes)
  if #text <= math.abs(bytes) then return text end
  if bytes < 0 then return (text:sub(bytes):gsub("^[\128-\191]+", "")) end
  return text:sub(1, bytes + 1):match("^(.*)[^\128-\191]") or ""
end
