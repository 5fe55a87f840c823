-- Matches paths against `allow_edit` rules. It reads no files: the caller has followed the links.
local paths = {}

---The names in a path, or nil if one is `..`.
---@param path string
---@return string[]?
local function split(path)
  local names = {}
  for name in path:gmatch("[^/]+") do
    if name == ".." then return nil end
    names[#names + 1] = name ~= "." and name or nil
  end
  return names
end

---The names in a path below a folder, or nil if the path is not inside it.
---@param folder string?
---@param path string
---@return string[]?
function paths.inside(folder, path)
  if path:sub(1, 1) ~= "/" then return split(path) end
  local prefix = folder and folder:gsub("/$", "") .. "/"
  return prefix and (path .. "/"):sub(1, #prefix) == prefix and split(path:sub(#prefix)) or nil
end

---@class bridge.PathRule
---@field text string
---@field names string[]

---@param text string
---@return bridge.PathRule
function paths.rule(text)
  local names = split(text)
  if not names or #names == 0 or text:find("^~") or text:find("/$") then
    bridge.fail("argument", "the rule '" .. text .. "' can match no file", {
      hint = "write it as 'src/**' or '/tmp/*.log', with no ~ or ..",
    })
  end
  return { text = text, names = names }
end

---As in a shell, a wildcard does not match a leading dot: files in .git and .claude can run code.
---@param patterns string[]
---@param names string[]
---@return boolean
local function matches(patterns, names)
  local matched = { [0] = true } -- [n]: the patterns so far can match the first n names
  for p, pattern in ipairs(patterns) do
    local extended = { [0] = pattern == "**" and p < #patterns and matched[0] }
    for n, name in ipairs(names) do
      local visible = name:sub(1, 1) ~= "." or pattern:sub(1, 1) == "."
      if pattern == "**" then
        extended[n] = p < #patterns and matched[n]
          or visible and (matched[n - 1] or extended[n - 1])
      else
        extended[n] = matched[n - 1] and visible and bridge.text.glob(pattern, name)
      end
    end
    matched = extended
  end
  return matched[#names] or false
end

---@param rule bridge.PathRule
---@param path string
---@param folder string? what a relative rule starts from
---@return boolean
function paths.allows(rule, path, folder)
  if rule.text:sub(1, 1) == "/" then
    if path:sub(1, 1) ~= "/" then return false end
    folder = "/"
  end
  local names = paths.inside(folder, path)
  return names ~= nil and matches(rule.names, names)
end

return paths
