-- Whether the paths in a command stay inside the pane's folder.
local inside = require("internal.approval.paths").inside

local reach = {}

local MAX_PATHS, MAX_TREES, LONGEST_PATH = 4000, 100, 4096
local HARMLESS = { ["/dev/null"] = true, ["/dev/stdout"] = true, ["/dev/stderr"] = true }
local OUTSIDE = "points outside the pane's folder"

---A path with `.` and `..` worked out, as `cd` does it.
---@param folder string
---@param path string
---@return string
function reach.join(folder, path)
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

---Paths to check at once, since that takes a request to the pane's machine.
---@class bridge.Reach
---@field pane? bridge.Pane Without one, there are taken to be no files and no links.
---@field cwds string[] The folders that the command may run in.
---@field roots string[] The folders that any path may be in.
---@field paths { argument: bridge.Argument, path: string, root: string?, why: string }[]
---@field culprit? bridge.Argument
---@field danger? string
local Reach = {}
Reach.__index = Reach

---@param pane bridge.Pane?
---@param folder string
---@param cwds string[]
---@return bridge.Reach
function reach.new(pane, folder, cwds)
  return setmetatable({ pane = pane, roots = { folder }, cwds = cwds, paths = {} }, Reach)
end

---@param argument bridge.Argument
---@param danger string
function Reach:object(argument, danger)
  if not self.culprit then
    self.culprit, self.danger = argument, danger
  end
end

---@param argument bridge.Argument
---@param path string
---@param root? string a folder that the rule spells for it
---@param why? string
function Reach:add(argument, path, root, why)
  if self.culprit or HARMLESS[path] then return end
  if #self.paths > MAX_PATHS then return self:object(argument, "makes too many paths to check") end
  for _, cwd in ipairs(path:find("^/") and { "/" } or self.cwds) do
    -- The system follows a link before a .., and many programs do not.
    local readings = { reach.join(cwd, path) }
    readings[2] = path:find("..", 1, true) and #path < LONGEST_PATH and cwd .. "/" .. path or nil
    for _, reading in ipairs(readings) do
      table.insert(self.paths, {
        argument = argument,
        path = reading,
        root = root and reach.join(cwd, root),
        why = why or OUTSIDE,
      })
    end
  end
end

---@param argument bridge.Argument
---@param from integer
---@param to integer
function Reach:add_part(argument, from, to)
  local path = argument.text:sub(from, to)
  if path == "" or argument.spelled >= to then return end
  if path:find("^~[%a/]") or path == "~" or path:find("^%$[%a{(]") then
    self:object(argument, "its program could expand to a path outside the pane's folder")
  end
  self:add(argument, path, argument.text:sub(from, argument.spelled):match("^.*/"))
end

---Adds each part that a program could take for a path, as in `-oPATH`, `a=PATH,b=PATH` or `@PATH`.
---@param mention bridge.Mention
function Reach:add_mention(mention)
  local argument, text = mention.argument, mention.argument.text
  self:add_part(argument, mention.from, #text)
  if #text > LONGEST_PATH and text:find("^%S*$") then
    self:object(argument, "is too long to check")
  end
  for from = 3, mention.bundle and #text:match("^.%w*") + 1 or 0 do
    if self.culprit then return end
    self:add_part(argument, from, #text)
  end
  if text:lower():find("file:.*%%") then self:object(argument, "is a file URL with escapes") end
  for from, part, to in text:sub(mention.from):gmatch("()([^=@<,:;]+)()") do
    from, to = from + mention.from - 1, to + mention.from - 2
    local scheme = text:sub(to + 1, to + 4):find("^://[^/]") and part:find("^%a[%w+]*$")
    if self.culprit or scheme and not part:lower():find("file$") then return end
    if #part < #text then self:add_part(argument, from, to) end
    if from > 1 and to < #text and text:find("^[=@<]", from - 1) then
      self:add_part(argument, from, #text)
    end
  end
end

---@param argument bridge.Argument
---@param link string
---@param root? string
function Reach:add_link(argument, link, root)
  self:add(argument, link, root, "reaches " .. link .. ", a link out of the pane's folder")
end

---Adds the links that a program finds below an operand, if it follows them.
---@param option bridge.Argument the one that makes it follow them
---@param operand string
---@return boolean exists
function Reach:add_trees(option, operand)
  local pane, trees = self.pane, {}
  if not pane or self.culprit then return false end
  for _, cwd in ipairs(self.cwds) do
    for _, match in ipairs(pane:glob(cwd, (operand:gsub("[\\[]", "?")))) do
      local tree = reach.join(cwd, match)
      trees[#trees + 1] = inside(self.roots[1], tree) and tree or nil
    end
  end
  for i, tree in ipairs(trees) do -- A link to another of the pane's folders adds that.
    if i > MAX_TREES then self:object(option, "follows too many links to check") end
    if self.culprit then break end
    local links = pane:glob(tree, ".", { links = "*" })
    for l, link in ipairs(links) do
      links[l] = reach.join(tree, link)
      self:add_link(option, links[l])
    end
    for _, target in pairs(self.culprit and {} or pane:follow_links(links)) do
      local new = inside(self.roots[1], target) ~= nil
      for _, known in ipairs(trees) do
        new = new and not inside(known, target)
      end
      trees[#trees + 1] = new and target or nil
    end
  end
  return trees[1] ~= nil
end

---Adds all that a glob can match. Quotes are lost by now, so the pattern used is a wider one.
---@param argument bridge.Argument
function Reach:add_glob(argument)
  local text = argument.text
  local root = text:sub(1, math.min(argument.spelled, #text)):match("^.*/")
  if #text > LONGEST_PATH then return self:object(argument, "is too long to check") end
  if text:find("^%-[^=]*[*?[^]") then return self:object(argument, "could expand to an option") end
  local names, deep = {}, nil
  for name in (text .. "/"):gmatch("([^/]*)/") do
    local wide = name:gsub("%[.*%]", "*"):gsub("%^.*", "*"):gsub("[\\[]", "?")
    local dots = wide ~= ".." and name:find("^[.[]") and name:find(".", 1, true)
    if dots and bridge.text.glob(wide, "..") or name:find("***", 1, true) then
      return self:object(argument, "could expand to a path outside the pane's folder")
    end
    names[#names + 1], deep = wide, deep or name == "**" and #names + 1
  end
  self:add(argument, text, root)
  if self.culprit or not self.pane then return end
  for _, cwd in ipairs(self.cwds) do
    for _, match in ipairs(self.pane:glob(cwd, table.concat(names, "/"))) do
      if match:find("^%-") then self:object(argument, "expands to " .. match .. ", an option") end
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

---Lets the command run in another folder as well. Whether it may is checked as for any path.
---@param mention bridge.Mention
function Reach:add_folder(mention)
  local argument, cwds = mention.argument, { unpack(self.cwds) }
  if #cwds > 16 or argument.word.kind ~= "literal" then
    return self:object(argument, "names a folder that is not certain")
  end
  for _, cwd in ipairs(self.cwds) do
    local folder = reach.join(cwd, argument.text:sub(mention.from))
    cwds[#cwds + 1] = folder
    if argument.spelled >= #argument.text then table.insert(self.roots, folder) end
  end
  self.cwds = cwds
end

---The first argument with a path that is outside, and why.
---@return bridge.Argument?
---@return string?
function Reach:check()
  if self.culprit or not self.paths[1] then return self.culprit, self.danger end
  local asked = { unpack(self.roots) }
  for _, each in ipairs(self.paths) do
    asked[#asked + 1] = each.root
    asked[#asked + 1] = #each.path < 2 * LONGEST_PATH and each.path or nil
  end
  local targets = self.pane and self.pane:follow_links(asked)
  local function real(path)
    if targets and #path < 2 * LONGEST_PATH then return targets[path] end
    return reach.join("/", path)
  end
  for _, each in ipairs(self.paths) do
    local target, found = real(each.path), false
    for _, root in ipairs({ each.root or self.roots[1], unpack(self.roots) }) do
      found = found or target ~= nil and inside(real(root), target) ~= nil
    end
    if not found then return each.argument, each.why end
  end
end

return reach
