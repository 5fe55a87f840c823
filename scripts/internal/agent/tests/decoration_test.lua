-- The captured screens with other decoration, as a theme or a new release might draw them.
local captures = require("captures")

local function pick(list) return list[math.random(#list)] end
local function plain(row) return bridge.screen(row .. "\n").lines[1] end

local function each_row(screen, change)
  for i, row in ipairs(screen.rows) do
    screen.rows[i] = change(row, i)
  end
end

local changes = {}

function changes.rules(screen)
  local lines, bars =
    { "━", "═", "╌", "┄", "-", "_", "▬" }, { "│", "┃", "║", "▌", "┆" }
  local other =
    { ["─"] = pick(lines), ["╌"] = pick(lines), ["▀"] = pick(lines), ["▄"] = pick(lines) }
  other["│"], other["┃"] = pick(bars), pick(bars)
  each_row(screen, function(row) return (row:gsub("\226[\148-\150].", other)) end)
end

function changes.signs(screen)
  local sign = pick({ "»", "→", "▶", "λ", ">", "❯", "›", "$", "➜" })
  each_row(screen, function(row)
    return bridge.re.gsub(
      row,
      [[\A((?:\x1b\[[\d;]*m|[ │])*)[❯›>●](\x1b|[ \x{a0}]|\z)]],
      function(before, after) return before .. sign .. after end
    )
  end)
end

function changes.footer(screen)
  local rows, last = screen.rows, #screen.rows
  while last > 0 and plain(rows[last]) == "" do
    last = last - 1
  end
  last = math.max(last, screen.cursor_visible and screen.cursor_y + 2 or 0)
  for _ = 1, last > 0 and last <= #rows and math.random(3) or 0 do
    local colour = pick({ "", "2", "38;5;245", "32" })
    local text = pick({
      "main > 3 files",
      "1. context: 12%",
      "$0.42 · 3m 10s",
      "⎇ topic  +12 -3",
      "● ready",
    })
    table.insert(rows, last + 1, "\27[0;" .. colour .. "m  " .. text .. "\27[0m")
    screen.height = screen.height + 1
    screen.cursor_y = screen.cursor_y + (screen.cursor_y >= last and 1 or 0)
  end
end

function changes.colours(screen)
  local light, tint, turn = math.random(2) == 1, math.random(0, 14), math.random(0, 2)
  local function other(kind, r, g, b)
    local parts = { tonumber(r), tonumber(g), tonumber(b) }
    local function part(i, added)
      local value = math.min(parts[(i + turn) % 3 + 1] + added, 255)
      return light and 255 - value or value
    end
    return ("%s8;2;%d;%d;%d"):format(kind, part(0, 0), part(1, 0), part(2, tint))
  end
  each_row(screen, function(row)
    row = row:gsub("([34])8;2;(%d+);(%d+);(%d+)", other)
    return (
      row:gsub("([34])8;5;(%d+)", function(kind, index)
        index = tonumber(index)
        local grey = ({ [0] = 0, [8] = 128, [15] = 255, [231] = 255 })[index]
          or index >= 232 and 8 + 10 * (index - 232)
        if grey then return other(kind, grey, grey, grey) end
        return other(kind, 95, 175, 255)
      end)
    )
  end)
end

function changes.scrollbar(screen)
  local track, thumb, style = pick({ "│", "┃", " ", "░" }), pick({ "█", "┃", "▐" }), ""
  local styled = bridge.screen(table.concat(screen.rows, "\n") .. "\n")
  each_row(screen, function(row, i)
    local words = styled:words(i)
    local gap = (" "):rep(screen.width - (words[1] and words[#words].stop or 0))
    for code in row:gmatch("\27%[[%d;:]*m") do
      style = code:find("^\27%[0[;m]") and code or style .. code -- 0 resets all before it
    end
    local blanks = #row:gsub("\27%[[%d;:]*m", ""):match(" *$")
    local bar = "\27[0;38;5;240m" .. (i % 7 < 3 and thumb or track) .. "\27[0m"
    return row .. "\27[0m" .. gap:sub(blanks + 1) .. bar .. style
  end)
  screen.width = screen.width + 1
end

local KINDS = { "rules", "signs", "footer", "colours", "scrollbar" }

---Gives each capture the changes that `choose` names. None may get a wrong state, and at most
---one in ten may become unknown.
local function check_states(seed, choose)
  math.randomseed(seed)
  local right, wrong = 0, {}
  for _, name in ipairs(captures.names) do
    local capture, kinds = captures.get(name), choose()
    local screen = setmetatable({ rows = { unpack(capture.rows) } }, { __index = capture })
    for _, kind in ipairs(kinds) do
      changes[kind](screen)
    end
    local seen = captures.observe(name, screen)
    if seen.state == capture.state then
      right = right + 1
    elseif seen.state ~= "unknown" then
      local text = "seed %d, %s with other %s: %s, %s"
      wrong[#wrong + 1] = text:format(seed, name, table.concat(kinds, "+"), seen.state, seen.rule)
    end
  end
  test.equal(wrong, {})
  assert(right >= 0.9 * #captures.names, right .. " of " .. #captures.names .. " stay right")
end

for seed, kind in ipairs(KINDS) do
  test("a screen keeps its state, or becomes unknown, with other " .. kind, function()
    check_states(seed, function() return { kind } end)
  end)
end

test("a screen keeps its state, or becomes unknown, with several changes at once", function()
  for seed = 1, tonumber(os.getenv("DECORATION_SEEDS")) or 2 do
    check_states(seed, function()
      local kinds = {}
      for _, kind in ipairs(KINDS) do
        kinds[#kinds + 1] = math.random(3) > 1 and kind or nil
      end
      return kinds
    end)
  end
end)
