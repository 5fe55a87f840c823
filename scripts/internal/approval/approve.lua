local decisions, watcher =
  require("internal.approval.decisions"), require("internal.approval.watcher")

local LIST_SECONDS = 1
---Failures that say nothing of one pane, or only that it has closed.
local NOT_ITS_OWN = { dead = true, timeout = true, no_server = true, unreachable = true }

local check = bridge.define(
  "bridge.approve({allow: string|strings, deny: string|strings, allow_edit: string|strings, "
    .. "allow_prompt: string|strings, allow_tool: string|strings, policy: function, "
    .. "dry_run: boolean, on_decision: function})",
  function(options) return options end
)

---Makes a function that reports a failure, unless it is the same as the last.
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
  local o = check(type(policy) == "function" and { policy = policy } or policy)
  local judge = bridge.rules({
    allow = o.allow,
    deny = o.deny,
    allow_edit = o.allow_edit,
    allow_prompt = o.allow_prompt,
    allow_tool = o.allow_tool,
    policy = o.policy,
  })
  local by_id = bridge.json.encode({ selector }):find('[",]%s*%%%d')
  local server_pid = tonumber(server:tmux("display-message", "-p", "#{pid}"))

  ---@return table<bridge.Pane, boolean>
  local function list()
    local selected = {}
    for _, pane in ipairs(server:panes(selector, { lenient = true })) do
      -- A new server gives the old ids to other panes.
      local reused = by_id and pane.server == server and pane.server_pid ~= server_pid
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
      warn(not NOT_ITS_OWN[failure.kind] and failure or nil)
      bridge.sleep(LIST_SECONDS)
    end
  end

  local selected, tasks, warn = list(), {}, warner()
  if not next(selected) then bridge.log("approve: no pane is selected yet; waiting for one") end
  bridge.ensure(function()
    while true do
      for pane in pairs(selected) do
        tasks[pane] = tasks[pane] or bridge.spawn(keep_watching, pane)
      end
      bridge.sleep(LIST_SECONDS)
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
