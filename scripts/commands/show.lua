---@type bridge.Command
return {
  summary = "Print a bundled script, to copy from",
  description = "Takes a command, or a profile such as agents/codex.",
  mcp = false,
  args = { { "script", optional = true } },
  flags = {
    types = { type = "boolean", help = "print the API's LuaCATS annotations, for an editor" },
  },
  run = function(o)
    if o.types then
      local parts = { "---@meta\n" }
      for i, name in ipairs(bridge.scripts("types")) do
        parts[i + 1] = (bridge.bundled("types/" .. name .. ".lua") or ""):gsub("^%-%-%-@meta\n", "")
      end
      return { source = table.concat(parts) }
    end
    if not o.script then bridge.fail("usage", "name a command, or give --types") end
    local name = o.script:gsub("%.lua$", "")
    local source = bridge.bundled("commands/" .. name .. ".lua") or bridge.bundled(name .. ".lua")
    local alias = source and source:match('^return "(.*)"\n$')
    source = alias and bridge.bundled("commands/" .. alias .. ".lua") or source
    if not source then
      local names, own = bridge.scripts("commands")
      bridge.fail("not_found", "no bundled script is called '" .. name .. "'", {
        hint = not own[name] and bridge.text.suggest(name, names) or nil,
      })
    end
    return { source = source }
  end,
  format = function(result) return result.source end,
}
