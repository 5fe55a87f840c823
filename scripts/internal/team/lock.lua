-- Waits for the lock of a file or folder.
local fs = bridge.fs

---Calls `fn` while holding the lock. A process that is killed releases it.
---@param folder string
---@param fn function
---@return any
return function(folder, fn)
  while true do
    local locked, result = fs.lock(folder, fn)
    if locked then return result end
    if not fs.stat(folder) then bridge.fail("not_found", "there is no folder " .. folder) end
    bridge.sleep(0.01)
  end
end
