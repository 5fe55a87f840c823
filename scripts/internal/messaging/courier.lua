-- Delivers one pane's held messages in order, or follows those that it has been given.
local held, fs = require("internal.messaging.held"), bridge.fs

---@param path string
---@param queue string
local function deliver(path, queue)
  local message = held.open(path)
  if not message then return end
  message.queue = queue
  -- A server that is stopped or out of reach may come back.
  for pause = 1, math.huge do
    local ok, err = pcall(function()
      local pane = held.pane_of(message)
      local function dropped() return not fs.stat(path) and "dropped" or nil end
      local outcome = require("internal.messaging.await")(pane, message, { ended = dropped })
      if outcome ~= "dropped" then
        require("internal.messaging.message").log(pane, message, outcome)
      end
    end)
    if bridge.is(err, "unreachable") and pause > 10 then error(err, 0) end
    if not bridge.is(err, "timeout", "unreachable") then
      if not ok then require("internal.messaging.undelivered")(message, err) end
      return held.remove(path)
    end
    bridge.sleep(math.min(pause / 5, 2))
  end
end

---Returns when the folder is empty, or has another courier.
---@param folder string
return function(folder)
  local function drain()
    local has_suffix = folder:find("%.%a+$") -- .sent or .paused
    if has_suffix then return require("internal.messaging.follower")(folder) end
    local queue = assert(fs.stat(held.root())).id
    for _, path in ipairs(held.files(folder)) do
      deliver(path, queue)
    end
  end
  -- A sender that found the lock taken has stored its message by now.
  while held.files(folder)[1] do
    if not fs.lock(folder, drain) then return end
  end
  for _, name in ipairs(fs.list(folder)) do
    local scrap = fs.stat(folder .. "/" .. name) -- of a sender that was killed as it wrote
    if scrap and name:find("^%.") and bridge.now() - scrap.modified > 60 then
      fs.remove(scrap.path)
    end
  end
  fs.remove(folder)
end
