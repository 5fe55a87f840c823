-- Changes a user's files, and keeps their modes and symbolic links.
local fs = bridge.fs

local files = {}

---@param ... string
---@return string
local function run(...)
  local result = bridge.system({ ... })
  if result.code ~= 0 then bridge.fail("system", (result.stderr:gsub("%s+$", ""))) end
  return result.stdout
end

---@param path string
---@return string? mode in octal
local function mode_of(path)
  if not fs.stat(path) then return nil end
  local bits = run("ls", "-ldL", "--", path):sub(2, 10):gsub("[rwxst]", "1"):gsub("%D", "0")
  return ("%o"):format(tonumber(bits, 2))
end

---@param path string
---@return string?
local function link_of(path)
  local result = bridge.system({ "readlink", "--", path })
  return result.code == 0 and result.stdout:sub(1, -2) or nil
end

---@class bridge.SavedFile
---@field path string
---@field link? string
---@field target string Where its content is, or would be.
---@field text? string
---@field mode? string

---@param path string
---@return bridge.SavedFile
local function save(path)
  local found, link = fs.stat(path), link_of(path)
  local target = found and found.path
    or link and (link:find("^/") and link or (path:match("^.*/") or "") .. link)
    or path
  return { path = path, link = link, target = target, text = fs.read(path), mode = mode_of(path) }
end

---Writes a file, or removes it if `text` is nil, and restores its saved mode and link.
---@param saved bridge.SavedFile
---@param text string?
local function put(saved, text)
  if not text then
    fs.remove(saved.target)
  elseif fs.read(saved.target) ~= text then
    fs.write(saved.target, text)
  end
  if text and saved.mode and mode_of(saved.target) ~= saved.mode then
    run("chmod", "--", saved.mode, saved.target)
  end
  -- Gemini replaces a link with a regular file.
  if saved.link and link_of(saved.path) ~= saved.link then
    run("ln", "-sf", "--", saved.link, saved.path)
  end
end

---@param path string
---@param text string
function files.write(path, text) put(save(path), text) end

---Calls `fn`, which changes some of the files. If it fails or is interrupted, they are put back.
---Until then each has a copy beside it, in case this process is killed.
---@param paths string[]
---@param fn fun()
function files.change(paths, fn)
  local all, copies, done = {}, {}, false
  local suffix = ".before-setup-" .. bridge.text.id()
  bridge.ensure(function()
    for i, path in ipairs(paths) do
      all[i] = save(path)
      if all[i].text then
        copies[#copies + 1] = path .. suffix
        fs.write(path .. suffix, all[i].text)
      end
    end
    fn()
    done = true
  end, function()
    for _, saved in ipairs(all) do
      if not done then
        put(saved, saved.text)
      elseif fs.stat(saved.path) then
        put(saved, (fs.read(saved.path)))
      end
    end
    for _, copy in ipairs(copies) do
      fs.remove(copy)
    end
  end)
end

return files
