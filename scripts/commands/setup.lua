---@type bridge.Command
return {
  summary = "Install the skill and the MCP tools in an agent",
  description = "Says what it changed, keeps the rest of the settings, and can be run again.",
  mcp = false,
  args = { { "agent", variadic = true, choices = require("internal.setup.agents").names() } },
  flags = { remove = { type = "boolean", help = "uninstall them" } },
  run = function(o, emit)
    for _, name in ipairs(o.agent) do
      local agent = require("internal.setup.agents").get(name)
      local function apply(part, installer)
        local change = installer[o.remove and "remove" or "install"](agent)
        change.agent, change.part = name, part
        emit(change)
      end
      apply("MCP entry", require("internal.setup.mcp_entry"))
      apply("skill", require("internal.setup.skill"))
    end
  end,
  format = function(c)
    local note = c.note and " (" .. c.note .. ")" or ""
    local line = ("%s: %s %s: %s%s"):format(c.agent, c.part, c.outcome, c.path, note)
    return bridge.text.printable(line)
  end,
}
