package lua51_test

import (
	"runtime"
	"testing"
)

// This test is not parallel, since it counts all that the process allocates.
func TestMemoryGoesByTheNumberOfKeys(t *testing.T) {
	for _, source := range []string{
		`t[20270105] = true`,
		`t[k] = nil t[k], t[k + 99] = true, true`,
		`rawset(t, k, true)`,
		`t = { [20270105] = true, 1, [k + 99] = true }`,
		`table.insert(t, k, true)`,
		`setmetatable({}, { __newindex = t })[k] = true`,
		`for pid = 1, 4e6, 4001 do t[pid] = pid end t[k] = true`,
		`for i = 1, 1000 do local u = {} u[60000] = i t[i] = u end t[k] = true`,
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := fold(output(`local t, k = {}, 20270105 ` + source + ` print(t[k], rawget(t, k), setmetatable({}, { __index = t })[k])`))
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; got != "true true true" || used > 5<<20 {
			t.Errorf("%s: printed %s, and allocated %d KiB", source, got, used>>10)
		}
	}
}

// The model has the same keys as strings, which the sparse part never holds.
func TestSparseTablesAgreeWithAModel(t *testing.T) {
	got := output(`
		math.randomseed(1)
		for round = 1, 150 do
			local t, model, range = {}, {}, ({ 45, 80, 300 })[round % 3 + 1]
			local function get(i) return model["k" .. i] end
			local function set(i, v) model["k" .. i] = v end
			for step = 1, 300 do
				local i, action, n = math.random(range), math.random(40), #t
				assert((n == 0 or get(n)) and not get(n + 1), "# is no border")
				if action <= 22 then t[i] = step set(i, step)
				elseif action <= 28 then t[i] = nil set(i, nil)
				elseif action <= 31 then table.insert(t, step) set(n + 1, step)
				elseif action <= 35 then
					table.insert(t, i, step)
					for j = n, i, -1 do set(j + 1, get(j)) end
					set(i, step)
				elseif action <= 38 and i <= n then
					assert(table.remove(t, i) == get(i))
					for j = i, n do set(j, j < n and get(j + 1) or nil) end
				elseif action == 39 then t["s" .. i] = step set("s" .. i, step)
				elseif action == 40 then
					local left = {}
					for key, value in pairs(model) do left[key] = value end
					for key, value in pairs(t) do
						assert(left["k" .. key] == value, "pairs gave a key twice")
						left["k" .. key] = nil
						if math.random(3) == 1 and #t >= 0 then t[key] = nil set(key, nil) end
					end
					assert(not next(left), "pairs missed a key")
				end
			end
			local count, largest = 0, 0
			for _ in ipairs(t) do count = count + 1 end
			assert(not get(count + 1))
			for i = 1, range + 300 do assert(t[i] == get(i)) largest = t[i] and i or largest end
			assert(table.maxn(t) == largest)
		end
		print("agreed")`)
	if fold(got) != "agreed" {
		t.Error(got)
	}
}
