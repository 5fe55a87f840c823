---@type bridge.Command
return {
  summary = "Type text into a pane, without Enter",
  description = "Read the pane before each use. Every word after the target is text.",
  literal = true,
  args = { { "target", type = "target" }, { "text", type = "text", optional = true } },
  flags = {
    file = { type = "path", mcp = false, help = "take the text from a file, or - for stdin" },
  },
  run = function(o)
    if not o.file == not o.text then
      bridge.fail("usage", "give text after the target, or --file before it")
    end
    local text = o.text or bridge.read_text(o.file)
    bridge.pane(o.target):type(text)
  end,
}
