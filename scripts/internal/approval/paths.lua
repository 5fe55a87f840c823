-- What a rule for paths means. Nothing here looks at a file: links are followed beforehand.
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

---The names that lead from a folder to a path, or nil if it is not inside.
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

---As in a shell, a wildcard does not match a leading dot: .git and .claude hold what runs unasked.
---@param patterns string[]
---@param names string[]
---@return boolean
local function matches(patterns, names)
  local reached = { [0] = true } -- how many names the patterns so far can use up
  for p, pattern in ipairs(patterns) do
    local further = { [0] = pattern == "**" and p < #patterns and reached[0] }
    for n, name in ipairs(names) do
      local visible = name:sub(1, 1) ~= "." or pattern:sub(1, 1) == "."
      if pattern == "**" then
        further[n] = p < #patterns and reached[n] or visible and (reached[n - 1] or further[n - 1])
      else
        further[n] = reached[n - 1] and visible and bridge.text.glob(pattern, name)
      end
    end
    reached = further
  end
  return reached[#names] or false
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
