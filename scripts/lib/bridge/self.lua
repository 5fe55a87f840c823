---@return bridge.Pane?
return function() return (bridge.caller()) end
