-- Gives panes their labels, keeps those unique, and shows them on the borders.
local option = require("internal.options")

local labels = {}

---Like `server:panes`, but a server that is not running has none.
---@param server bridge.Server
---@param selector string?
---@return bridge.Pane[]
function labels.panes(server, selector)
  local ok, found = pcall(server.panes, server, selector)
  if not ok and not bridge.is(found, "no_server") then error(found, 0) end
  return ok and found or {}
end

---Raises unless `label` can be given to `owner`, or to a new pane.
---@param server bridge.Server
---@param label string
---@param owner bridge.Pane?
function labels.check(server, label, owner)
  for _, other in ipairs(labels.panes(server, bridge.text.label(label) .. "*")) do
    if other.label == label and other ~= owner then
      local holder = other.id .. " at " .. other.position
      bridge.fail("refused", "the label '" .. label .. "' is in use by " .. holder, {
        hint = "pick another, or give that pane a new label first",
      })
    end
  end
end

---Shows labels on the borders in the pane's window, unless the user has borders of their own.
---@param pane bridge.Pane
local function show_on_borders(pane)
  local server, window = pane.server, pane.window_id
  local settings = "#{pane-border-status} #{pane-border-format}"
  local border = server:tmux("display-message", "-p", "-t", window, settings)
  if not border:find("^off ") then return end
  if not border:find(option.label, 1, true) then
    -- q/e doubles each # in a label, so that it cannot start a style.
    local format = " #{?@name,#{q/e:@name},#{pane_title}} "
    server:tmux("set-option", "-w", "-t", window, "pane-border-format", format)
  end
  server:tmux("set-option", "-w", "-t", window, "pane-border-status", "top")
end

---@param pane bridge.Pane
---@param label string
---@return bridge.Pane
local function name(pane, label)
  labels.check(pane.server, label, pane)
  local old = pane.label
  pane:set({ [option.label] = label, [option.own_label] = label })
  -- Another process may have taken it at the same moment.
  local free, clash = pcall(labels.check, pane.server, label, pane)
  if not free then
    pane:set({ [option.label] = old or false, [option.own_label] = false })
    error(clash, 0)
  end
  show_on_borders(pane)
  return pane
end

labels.name = bridge.define("pane:name(self: pane, label: string)", name)

return labels
