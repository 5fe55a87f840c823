-- Helpers for a profile's `records`.
local stored = {}

---The value of an environment variable that names a folder, or else a folder under HOME.
---@param agent bridge.RecordsAgent
---@param variable string
---@param default string
---@return string
function stored.folder(agent, variable, default)
  local value = agent.env[variable]
  return value ~= "" and value or agent.env.HOME .. default
end

---A settings file in JSON, which may have comments. A missing one is an empty table.
---@param agent bridge.RecordsAgent
---@param path string
---@return table
function stored.settings(agent, path)
  local text = agent.pane:read_file(path, 0, 1048576)
  return text ~= "" and require("internal.setup.jsonc").decode(text) or {}
end

---@param path string
---@param cwd string
---@return string
function stored.absolute(path, cwd) return path:sub(1, 1) == "/" and path or cwd .. "/" .. path end

---@param cwd string
---@param paths string[]
---@return { kind: "edit", paths: string[], path: string?, cwd: string }
function stored.edit(cwd, paths)
  for i, path in ipairs(paths) do
    paths[i] = stored.absolute(path, cwd)
  end
  return { kind = "edit", paths = paths, path = #paths == 1 and paths[1] or nil, cwd = cwd }
end

---The edit that a patch in the format of the apply_patch tool makes.
---@param cwd string
---@param patch string
---@return { kind: "edit", paths: string[], path: string?, cwd: string }
function stored.patch(cwd, patch)
  local paths = {}
  for verb, path in patch:gmatch("%*%*%* (%a+ %a+):([^\n]*)") do
    if verb == "Move to" or verb:find(" File$") then
      paths[#paths + 1] = path:match("^%s*(.-)%s*$")
    end
  end
  return stored.edit(cwd, paths)
end

---The value at a path of keys, if it is there and has the wanted type.
---@param wanted type
---@param value any
---@param ... string|integer
---@return any
function stored.get(wanted, value, ...)
  for i = 1, select("#", ...) do
    if type(value) ~= "table" then return nil end
    value = value[select(i, ...)]
  end
  if type(value) == wanted then return value end
end

---The text of a message's content, which is a string or a list of parts.
---@param content any
---@return string
function stored.text(content)
  if type(content) ~= "table" then return type(content) == "string" and content or "" end
  local texts = {}
  for _, part in ipairs(content) do
    texts[#texts + 1] = stored.get("string", part, "text")
  end
  return table.concat(texts, "\n\n")
end

---A JSON object, or an empty table for anything else, such as a line that was torn.
---@param text string?
---@return table
function stored.decode(text)
  local ok, value = pcall(bridge.json.decode, text)
  return ok and type(value) == "table" and value or {}
end

---The record on a file's first line.
---@param agent bridge.RecordsAgent
---@param path string
---@return table
function stored.first_record(agent, path)
  for _, limit in ipairs({ 32 * 1024, 1024 * 1024 }) do
    local head = agent.pane:read_file(path, 0, limit)
    local stop = head:find("\n", 1, true)
    if stop then return stored.decode(head:sub(1, stop)) end
  end
  return {}
end

---The conversations in the JSON Lines files under a folder that changed since a Unix time.
---@param agent bridge.RecordsAgent
---@param folder string
---@param since number
---@param describe fun(agent: bridge.RecordsAgent, path: string): bridge.Source? nil skips a file
---@return bridge.Source[]
function stored.list(agent, folder, since, describe)
  local sources = {}
  for _, file in ipairs(agent.pane:files(folder, since)) do
    local path = file.path
    agent.cache[path] = agent.cache[path]
      or path:sub(-6) == ".jsonl" and describe(agent, path)
      or nil
    sources[#sources + 1] = agent.cache[path]
  end
  return sources
end

---The sum of a record's token counts under some keys. Nil if it has none of them.
---@param counts any
---@param ... string
---@return integer?
function stored.sum(counts, ...)
  local total
  for _, key in ipairs({ ... }) do
    local count = stored.get("number", counts, key)
    total = count and (total or 0) + count or total
  end
  return total
end

return stored
