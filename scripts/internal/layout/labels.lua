local labels = {}

---Like `server:panes`, but a server that is not running has none.
---@param server bridge.Server
---@param selector string?
---@return bridge.Pane[]
function labels.panes(server, selector)
  local ok, found = pcall(server.panes, server, selector)
  local err = found --[[@as bridge.Error]]
  if not ok and err.kind ~= "no_server" then error(err, 0) end
  return ok and found or {}
end

---Raises unless `label` can be given to `owner`, or to a new pane.
---@param server bridge.Server
---@param label string
---@param owner bridge.Pane?
function labels.check(server, label, owner)
  for _, other in ipairs(labels.panes(server, bridge.text.label(label) .. "*")) do
    if other.label == label and other ~= owner then
      bridge.fail(
        "refused",
        ("the label '%s' is in use by %s at %s"):format(label, other.id, other.position),
        {
          hint = "pick another, or give that pane a new label first",
        }
      )
    end
  end
end

---Shows labels on the borders in the pane's window, unless the user has borders of their own.
---@param pane bridge.Pane
function labels.show(pane)
  local server, window = pane.server, pane.window_id
  local border = server:tmux(
    "display-message",
    "-p",
    "-t",
    window,
    "#{pane-border-status} #{pane-border-format}"
  )
  if not border:find("^off ") then return end
  if not border:find(require("internal.options").label, 1, true) then
    -- Doubled, a # in a label cannot start a style.
    local format = " #{?@name,#{q/e:@name},#{pane_title}} "
    server:tmux("set-option", "-w", "-t", window, "pane-border-format", format)
  end
  server:tmux("set-option", "-w", "-t", window, "pane-border-status", "top")
end

return labels
