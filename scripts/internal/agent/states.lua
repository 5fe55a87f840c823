---@type bridge.State[]
return { "idle", "draft", "working", "asking", "starting", "shell", "dead", "unknown" }
