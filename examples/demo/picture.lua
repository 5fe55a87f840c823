-- Draws docs/demo.svg from the screen of the running demo. Run it from the repository's root,
-- after `make build`:
--   bin/tmux-bridge -L picture run examples/demo/picture.lua >docs/demo.svg
local COLUMNS, ROWS, WIDTH, HEIGHT = 124, 38, 8.4, 17
local COLOURS = { ["32"] = "#98c379", ["36"] = "#56b6c2" }

local demo = bridge.session({
  command = "DEMO_PACE=0 sh examples/demo/run.sh",
  width = COLUMNS,
  height = ROWS,
})
demo.pane:wait("Press Enter", { timeout = 60 })
demo.pane:wait_quiet(1)
local screen = demo.pane:screen()
demo.pane:keys("Enter")
demo.pane:wait_state("dead")

local size = ('width="%d" height="%d"'):format((COLUMNS + 2) * WIDTH, (ROWS + 1) * HEIGHT)
print('<svg xmlns="http://www.w3.org/2000/svg" ' .. size .. ' font-size="14" fill="#dcdfe4"')
print(' font-family="Menlo, DejaVu Sans Mono, Consolas, monospace" xml:space="preserve">')
print("<rect " .. size .. ' rx="8" fill="#1e2127"/>')
for row = 1, screen.height do
  local column = 1
  for _, span in ipairs(screen:spans(row)) do
    -- Each piece gets an explicit position and width, so the columns line up in any font.
    for gap, piece in
      bridge.re.gmatch(span.text, [[( *)([│├]|─+|[^ │├─]+(?: [^ │├─]+)*|$)]])
    do
      local length = select(2, piece:gsub("[^\128-\191]", ""))
      local colour = bridge.re.match(piece, "[│├┬─]") and "#5c6370" or COLOURS[span.fg]
      column = column + #gap
      if length > 0 then
        local place = ('x="%g" y="%d" textLength="%g"'):format(
          column * WIDTH,
          row * HEIGHT + 4,
          length * WIDTH
        )
        local text = piece:gsub("[&<]", { ["&"] = "&amp;", ["<"] = "&lt;" })
        print(
          "<text " .. place .. (colour and ' fill="' .. colour .. '">' or ">") .. text .. "</text>"
        )
      end
      column = column + length
    end
  end
end
print("</svg>")
