-- Checks that the paths in a command stay inside the pane's folder.
local inside = require("internal.approval.path_rules").inside

local MAX_PATHS, MAX_TREES, LONGEST_PATH = 4000, 100, 4096
local HARMLESS = { ["/dev/null"] = true, ["/dev/stdout"] = true, ["/dev/stderr"] = true }
local OUTSIDE = "points outside the pane's folder"

---An absolute path with `.` and `..` resolved as `cd` does it, without following links.
---@param folder string
---@param path string
---@return string
local function join(folder, path)
  local names = {}
  for name in (path:find("^/") and path or folder .. "/" .. path):gmatch("[^/]+") do
    if name == ".." then
      names[#names] = nil
    elseif name ~= "." then
      names[#names + 1] = name
    end
  end
  return "/" .. table.concat(names, "/")
end

---Collects paths to check together, since each check is a request to the pane's machine.
---@class bridge.PathCheck
---@field pane? bridge.Pane Without a pane, the check assumes that no files or links exist.
---@field cwds string[] The folders that the command may run in.
---@field roots string[] The allowed folders. The first is the pane's.
---@field paths { argument: bridge.Argument, path: string, root: string?, why: string }[]
---@field rejected? bridge.Argument
---@field reason? string
local PathCheck = {}
PathCheck.__index = PathCheck

---@param pane bridge.Pane?
---@param folder string
---@param cwds string[]
---@return bridge.PathCheck
local function new_check(pane, folder, cwds)
  return setmetatable({ pane = pane, roots = { folder }, cwds = cwds, paths = {} }, PathCheck)
end

---@param argument bridge.Argument
---@param reason string
function PathCheck:reject(argument, reason)
  if not self.rejected then
    self.rejected, self.reason = argument, reason
  end
end

---@param argument bridge.Argument
---@param path string
---@param root? string a folder that the rule allows for this path only
---@param why? string
function PathCheck:add(argument, path, root, why)
  if self.rejected or HARMLESS[path] then return end
  if #self.paths > MAX_PATHS then return self:reject(argument, "makes too many paths to check") end
  for _, cwd in ipairs(path:find("^/") and { "/" } or self.cwds) do
    -- The kernel follows a link before it applies `..`, and many programs do not. Check both.
    local variants = { join(cwd, path) }
    variants[2] = path:find("..", 1, true) and #path < LONGEST_PATH and cwd .. "/" .. path or nil
    for _, variant in ipairs(variants) do
      table.insert(self.paths, {
        argument = argument,
        path = variant,
        root = root and join(cwd, root),
        why = why or OUTSIDE,
      })
    end
  end
end

---@param argument bridge.Argument
---@param from integer
---@param to integer
function PathCheck:add_part(argument, from, to)
  local path = argument.text:sub(from, to)
  if path == "" or argument.literal_length >= to then return end
  if path:find("^~[%a/]") or path == "~" or path:find("^%$[%a{(]") then
    self:reject(argument, "its program could expand to a path outside the pane's folder")
  end
  self:add(argument, path, argument.text:sub(from, argument.literal_length):match("^.*/"))
end

---Adds each part that a program could take for a path, as in `-oPATH`, `a=PATH,b=PATH` or `@PATH`.
---@param candidate bridge.PathCandidate
function PathCheck:add_candidate(candidate)
  local argument, text = candidate.argument, candidate.argument.text
  self:add_part(argument, candidate.from, #text)
  if #text > LONGEST_PATH and text:find("^%S*$") then
    self:reject(argument, "is too long to check")
  end
  for from = 3, candidate.bundle and #text:match("^.%w*") + 1 or 0 do
    if self.rejected then return end
    self:add_part(argument, from, #text)
  end
  if text:lower():find("file:.*%%") then self:reject(argument, "is a file URL with escapes") end
  for from, part, to in text:sub(candidate.from):gmatch("()([^=@<,:;]+)()") do
    from, to = from + candidate.from - 1, to + candidate.from - 2
    local scheme = text:sub(to + 1, to + 4):find("^://[^/]") and part:find("^%a[%w+]*$")
    if self.rejected or scheme and not part:lower():find("file$") then return end
    if #part < #text then self:add_part(argument, from, to) end
    if from > 1 and to < #text and text:find("^[=@<]", from - 1) then
      self:add_part(argument, from, #text)
    end
  end
end

---@param argument bridge.Argument
---@param link string
---@param root? string
function PathCheck:add_link(argument, link, root)
  self:add(argument, link, root, "reaches " .. link .. ", a link out of the pane's folder")
end

---Adds the links that a program finds below an operand, if it follows them.
---@param option bridge.Argument the option that makes it follow links
---@param operand string
---@return boolean exists
function PathCheck:add_trees(option, operand)
  local pane, trees = self.pane, {}
  if not pane or self.rejected then return false end
  for _, cwd in ipairs(self.cwds) do
    for _, match in ipairs(pane:glob(cwd, (operand:gsub("[\\[]", "?")))) do
      local tree = join(cwd, match)
      trees[#trees + 1] = inside(self.roots[1], tree) and tree or nil
    end
  end
  for i, tree in ipairs(trees) do -- The list grows by each linked folder inside the pane's.
    if i > MAX_TREES then self:reject(option, "follows too many links to check") end
    if self.rejected then break end
    local links = pane:glob(tree, ".", { links = "*" })
    for l, link in ipairs(links) do
      links[l] = join(tree, link)
      self:add_link(option, links[l])
    end
    for _, target in pairs(self.rejected and {} or pane:follow_links(links)) do
      local new = inside(self.roots[1], target) ~= nil
      for _, known in ipairs(trees) do
        new = new and not inside(known, target)
      end
      trees[#trees + 1] = new and target or nil
    end
  end
  return trees[1] ~= nil
end

---Adds every path that a glob can match. Its quoting is gone by now, so the pattern is widened.
---@param argument bridge.Argument
function PathCheck:add_glob(argument)
  local text = argument.text
  local root = text:sub(1, math.min(argument.literal_length, #text)):match("^.*/")
  if #text > LONGEST_PATH then return self:reject(argument, "is too long to check") end
  if text:find("^%-[^=]*[*?[^]") then return self:reject(argument, "could expand to an option") end
  local names, deep = {}, nil
  for name in (text .. "/"):gmatch("([^/]*)/") do
    local wide = name:gsub("%[.*%]", "*"):gsub("%^.*", "*"):gsub("[\\[]", "?")
    local dots = wide ~= ".." and name:find("^[.[]") and name:find(".", 1, true)
    if dots and bridge.text.glob(wide, "..") or name:find("***", 1, true) then
      return self:reject(argument, "could expand to a path outside the pane's folder")
    end
    names[#names + 1], deep = wide, deep or name == "**" and #names + 1
  end
  self:add(argument, text, root)
  if self.rejected or not self.pane then return end
  for _, cwd in ipairs(self.cwds) do
    for _, match in ipairs(self.pane:glob(cwd, table.concat(names, "/"))) do
      if match:find("^%-") then self:reject(argument, "expands to " .. match .. ", an option") end
      self:add(argument, match, root, "expands to " .. match .. ", which " .. OUTSIDE)
    end
  end
  if not deep then return end -- In zsh, ** goes to any depth.
  local above = deep > 1 and table.concat(names, "/", 1, deep - 1) .. "/" or "."
  local name = #names == deep + 1 and names[#names] ~= "" and names[#names] or "*"
  for _, cwd in ipairs(self.cwds) do
    for _, link in ipairs(self.pane:glob(cwd, above, { links = name })) do
      self:add_link(argument, link, root)
    end
  end
end

---Adds a folder that the command may run in. The caller also adds it as a path to check.
---@param candidate bridge.PathCandidate
function PathCheck:add_folder(candidate)
  local argument, cwds = candidate.argument, { unpack(self.cwds) }
  if #cwds > 16 or argument.word.kind ~= "literal" then
    return self:reject(argument, "names a folder that is not certain")
  end
  for _, cwd in ipairs(self.cwds) do
    local folder = join(cwd, argument.text:sub(candidate.from))
    cwds[#cwds + 1] = folder
    if argument.literal_length >= #argument.text then table.insert(self.roots, folder) end
  end
  self.cwds = cwds
end

---The first argument with a path that is outside, and why.
---@return bridge.Argument?
---@return string?
function PathCheck:run()
  if self.rejected or not self.paths[1] then return self.rejected, self.reason end
  local queries = { unpack(self.roots) }
  for _, each in ipairs(self.paths) do
    queries[#queries + 1] = each.root
    queries[#queries + 1] = #each.path < 2 * LONGEST_PATH and each.path or nil
  end
  local targets = self.pane and self.pane:follow_links(queries)
  local function real(path)
    if targets and #path < 2 * LONGEST_PATH then return targets[path] end
    return join("/", path)
  end
  for _, each in ipairs(self.paths) do
    local target, found = real(each.path), false
    for _, root in ipairs({ each.root or self.roots[1], unpack(self.roots) }) do
      found = found or target ~= nil and inside(real(root), target) ~= nil
    end
    if not found then return each.argument, each.why end
  end
end

return { join = join, new = new_check }
