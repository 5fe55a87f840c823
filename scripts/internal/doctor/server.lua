-- What `doctor` finds out about tmux, the server and the calling pane.

---@class bridge.Report
---@field facts { name: string, value: string }[]
---@field problems { problem: string, next_step: string }[]
---@field ok? boolean

---@param version string
---@return boolean
local function too_old(version)
  local major, minor = version:match("(%d+)%.(%d+)")
  return major ~= nil and tonumber(major) * 100 + tonumber(minor) < 302
end

---@param report bridge.Report
return function(report)
  ---@param name string
  ---@param value string
  local function fact(name, value) table.insert(report.facts, { name = name, value = value }) end
  ---@param text any
  ---@param next_step string
  local function problem(text, next_step)
    local hint = type(text) == "table" and text.hint
    table.insert(report.problems, { problem = tostring(text), next_step = hint or next_step })
  end

  local address = bridge.address
  local has_client, client = pcall(bridge.client_version)
  local answers, info = pcall(
    function() return has_client and bridge.info() or error(client, 0) end
  )
  local socket = answers and info.socket or address.socket or address.name or "default"
  fact("tmux-bridge", bridge.version)
  fact(
    "server",
    (address.ssh and address.ssh .. ":" or "") .. socket .. " (" .. address.reason .. ")"
  )
  fact("tmux client", has_client and client or address.ssh and "unknown" or "not found")
  fact("tmux server", answers and info.version or "no answer")
  if not has_client then return problem(client, "install tmux 3.2 or later") end
  if too_old(client) or answers and too_old(info.version) then
    return problem("tmux 3.2 or later is needed", "upgrade tmux, then restart its server")
  elseif not answers and bridge.re.match(tostring(info), "server exited|protocol version") then
    return problem(
      "version mismatch: the server turns away the tmux "
        .. client
        .. " client on PATH, so it is newer",
      "put the tmux that started the server first on PATH"
    )
  elseif not answers then
    return problem(info, "start tmux, or pick a server with -S, -L or TMUX_BRIDGE_SOCKET")
  end

  local told, me = pcall(bridge.self)
  local claimed, inherited = os.getenv("TMUX_PANE"), (os.getenv("TMUX") or ""):match("^[^,]+")
  fact(
    "this pane",
    told and me and tostring(me) or told and "none: outside this server" or "unknown"
  )
  if not told then
    problem(me, "set TMUX_BRIDGE_PANE to this pane's id")
  elseif not me and claimed and not address.ssh and (not inherited or inherited == info.socket) then
    problem(
      "$TMUX_PANE is " .. claimed .. ", which this server does not have",
      "unset it, or set TMUX_BRIDGE_PANE"
    )
  end
  if
    inherited
    and not address.ssh
    and not pcall(bridge.server.info, bridge.connect({ socket = inherited }))
  then
    problem("$TMUX is stale: no server answers at " .. inherited, "open a new pane, or unset TMUX")
  end

  local panes, owners, labelled = bridge.panes(), {}, 0
  for _, pane in ipairs(panes) do
    local label = pane.label
    if label and owners[label] then
      problem(
        ("%s and %s share the label '%s'"):format(owners[label], pane.id, label),
        "rename one with `tmux-bridge name`"
      )
    elseif label then
      owners[label], labelled = pane.id, labelled + 1
    end
  end
  fact("panes", #panes .. ", with " .. labelled .. " labels")
end
