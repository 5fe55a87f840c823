local fs = bridge.fs

---Calls `fn` while no other task or process does so with this folder. A killed one frees it.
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
