-- Checks tmux, its server, the calling pane and the labels.

---@param version string
---@return boolean
local function too_old(version)
  local major, minor = version:match("(%d+)%.(%d+)")
  return major ~= nil and tonumber(major) * 100 + tonumber(minor) < 302
end

---@param report bridge.Report
return function(report)
  local fact, problem, address = report.fact, report.problem, bridge.address
  local has_client, client = pcall(bridge.client_version)
  local answers, info = pcall(
    function() return has_client and bridge.info() or error(client, 0) end
  )
  local socket = answers and info.socket or address.socket or address.name or "default"
  local host = address.ssh and address.ssh .. ":" or ""
  fact("tmux-bridge", bridge.version)
  fact("server", host .. socket .. " (" .. address.reason .. ")")
  fact("tmux client", has_client and client or address.ssh and "unknown" or "not found")
  fact("tmux server", answers and info.version or "no answer")
  if not has_client then return problem(client, "install tmux 3.2 or later") end
  if too_old(client) or answers and too_old(info.version) then
    return problem("tmux 3.2 or later is needed", "upgrade tmux, then restart its server")
  elseif not answers and bridge.re.match(tostring(info), "server exited|protocol version") then
    return problem(
      "version mismatch: the server is newer than the tmux " .. client .. " client on PATH",
      "put the tmux that started the server first on PATH"
    )
  elseif not answers then
    return problem(info, "start tmux, or pick a server with -S, -L or TMUX_BRIDGE_SOCKET")
  end

  local found, me = pcall(bridge.self)
  local claimed, inherited = os.getenv("TMUX_PANE"), (os.getenv("TMUX") or ""):match("^[^,]+")
  fact("this pane", found and tostring(me or "none: outside this server") or "unknown")
  if not found then
    problem(me, "set TMUX_BRIDGE_PANE to this pane's id")
  elseif not me and claimed and not address.ssh and (not inherited or inherited == info.socket) then
    problem(
      "$TMUX_PANE is " .. claimed .. ", which this server does not have",
      "unset it, or set TMUX_BRIDGE_PANE"
    )
  end
  local other = inherited and not address.ssh and bridge.connect({ socket = inherited })
  if other and not pcall(other.info, other) then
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
