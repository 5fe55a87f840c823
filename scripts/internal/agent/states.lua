-- The states that a pane can be in.
---@type bridge.State[]
return { "idle", "draft", "working", "asking", "starting", "shell", "dead", "unknown" }
