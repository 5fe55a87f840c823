---@type bridge.Command
return {
  summary = "Print the SKILL.md that teaches an agent to use tmux-bridge",
  description = "`tmux-bridge setup` installs it.",
  mcp = false,
  run = function() return { text = require("internal.setup.skill_text") } end,
  format = function(result) return result.text end,
}
