-- `bridge.approve`: keeps a watcher running for each selected pane.
local decisions = require("internal.approval.decisions")
local rules, watcher = require("internal.approval.rules"), require("internal.approval.watcher")

local POLL_SECONDS = 1
---Errors that need no warning for each pane: it has closed, or the whole server has a problem.
local SILENT_KINDS = { dead = true, timeout = true, no_server = true, unreachable = true }

local check_options = bridge.define(
  "bridge.approve({" .. rules.OPTIONS .. ", dry_run: boolean, on_decision: function})",
  function(options) return options end
)

---Makes a function that warns of an error, unless it is the same as the last one.
---@return fun(failure: any)
local function warner()
  local last
  return function(failure)
    local text = failure and bridge.text.printable(tostring(failure))
    if text and text ~= last then bridge.log("warning: approve:", text) end
    last = text
  end
end

---@param server bridge.Server
---@param selector string|bridge.Pane|table
---@param policy bridge.Approval|bridge.Policy
local function approve(server, selector, policy)
  local o = check_options(type(policy) == "function" and { policy = policy } or policy)
  local judge = rules.compile(o)
  local selects_by_id = bridge.json.encode({ selector }):find('[",]%s*%%%d')
  local server_pid = tonumber(server:tmux("display-message", "-p", "#{pid}"))

  ---@return table<bridge.Pane, boolean>
  local function list()
    local selected = {}
    for _, pane in ipairs(server:panes(selector, { lenient = true })) do
      -- A new server gives the old ids to other panes.
      local reused = selects_by_id and pane.server == server and pane.server_pid ~= server_pid
      selected[pane] = not pane.dead and not reused or nil
    end
    return selected
  end

  ---@type bridge.Approver
  local approver = {
    judge = judge,
    answering = {},
    dry_run = o.dry_run,
    report = o.on_decision or function(decision) bridge.log(decisions.line(decision)) end,
    selects = function(pane) return list()[pane] end,
  }
  ---@param pane bridge.Pane
  local function keep_watching(pane)
    local watch, warn = watcher(pane, approver), warner()
    while true do
      local failure = select(2, pcall(watch)) --[[@as bridge.Error]]
      approver.answering[pane] = nil
      warn(not SILENT_KINDS[failure.kind] and failure or nil)
      bridge.sleep(POLL_SECONDS)
    end
  end

  local selected, tasks, warn = list(), {}, warner()
  if not next(selected) then bridge.log("approve: no pane is selected yet; waiting for one") end
  bridge.ensure(function()
    while true do
      for pane in pairs(selected) do
        tasks[pane] = tasks[pane] or bridge.spawn(keep_watching, pane)
      end
      bridge.sleep(POLL_SECONDS)
      local ok, found = pcall(list)
      warn(not ok and found or nil)
      selected = ok and found or selected
      local kept = {}
      for pane, task in pairs(tasks) do
        kept[pane] = (selected[pane] or approver.answering[pane]) and task or task:cancel()
      end
      tasks = kept
    end
  end, function()
    for _, task in pairs(tasks) do
      task:cancel()
    end
  end)
end

return bridge.define(
  "bridge.approve(self: server, selector: string|pane|table, policy: table|function)",
  approve
)
