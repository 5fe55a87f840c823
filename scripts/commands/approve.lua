-- Runs `bridge.approve` with the rules from the flags, and a policy from a file.

---@param path string
---@return bridge.Policy
local function load_policy(path)
  local policy = assert(loadstring(bridge.read_text(path), "@" .. path))
  package.path = package.path .. ";" .. (path:match("^(.*)/") or ".") .. "/?.lua"
  policy = policy()
  if type(policy) ~= "function" then
    bridge.fail("invalid", path .. " must return a function, not " .. type(policy), {
      hint = 'end it with: return function(prompt) ... end, or: return bridge.rules({ allow = "ls *" })',
    })
  end
  return policy
end

---@type bridge.Command
return {
  summary = "Answer permission dialogs by rules, until stopped",
  description = "Never chooses 'always'. You are notified of a dialog that no rule covers.",
  mcp = false,
  args = { { "selector", type = "selector", help = "includes panes that appear later" } },
  flags = {
    allow = { variadic = true, help = "say yes to a command, such as 'go test *'" },
    deny = { variadic = true, help = "say no to a command, even if another rule allows it" },
    allow_edit = { variadic = true, help = "say yes to an edit of files, such as 'src/**'" },
    allow_prompt = { variadic = true, help = "say yes to a [y/N] question that matches a regex" },
    allow_tool = { variadic = true, help = "say yes to a tool, such as 'mcp__github__get_*'" },
    policy = { type = "path", help = "a Lua file that returns a function of the prompt" },
    dry_run = { type = "boolean", help = "report the decisions, and press nothing" },
  },
  run = function(o, emit)
    bridge.approve(o.selector, {
      allow = o.allow,
      deny = o.deny,
      allow_edit = o.allow_edit,
      allow_prompt = o.allow_prompt,
      allow_tool = o.allow_tool,
      policy = o.policy and load_policy(o.policy),
      dry_run = o.dry_run,
      on_decision = emit,
    })
  end,
  format = function(decision)
    return os.date("%H:%M:%S  ", math.floor(decision.time))
      .. require("internal.approval.decisions").line(decision)
  end,
}
