local agents = require("internal.setup.agents")

---@type bridge.Command
return {
  summary = "Give an agent the skill and the MCP tools",
  description = "Says what it changed, keeps the rest of the settings, and can be run again.",
  mcp = false,
  args = { { "agent", variadic = true, choices = agents.names() } },
  flags = { remove = { type = "boolean", help = "take them away again" } },
  run = function(o, emit)
    local parts =
      { entry = require("internal.setup.entry"), skill = require("internal.setup.skill") }
    for _, name in ipairs(o.agent) do
      local agent = agents.get(name)
      for _, part in ipairs({ "entry", "skill" }) do
        local change = parts[part][o.remove and "remove" or "install"](agent)
        change.agent, change.part = agent.name, part == "entry" and "MCP entry" or part
        emit(change)
      end
    end
  end,
  format = function(c)
    local note = c.note and " (" .. c.note .. ")" or ""
    return bridge.text.printable(
      ("%s: %s %s: %s%s"):format(c.agent, c.part, c.outcome, c.path, note)
    )
  end,
}
