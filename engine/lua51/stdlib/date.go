package stdlib

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

func osDate(L *lua.LState) int {
	layout, utc := strings.CutPrefix(optString(L, 1, "%c"), "!")
	t := time.Now()
	if L.Get(2) != lua.LNil {
		t = time.Unix(int64(checkNumber(L, 2)), 0)
	}
	if utc {
		t = t.In(time.FixedZone("GMT", 0))
	}
	if layout != "*t" {
		return lua51.Push(L, lua.LString(strftime(layout, t)))
	}
	fields := L.CreateTable(0, 9)
	values := []int{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second(), int(t.Weekday()) + 1, t.YearDay()}
	for i, name := range []string{"year", "month", "day", "hour", "min", "sec", "wday", "yday"} {
		fields.RawSetString(name, lua.LNumber(values[i]))
	}
	fields.RawSetString("isdst", lua.LBool(t.IsDST()))
	return lua51.Push(L, fields)
}

func strftime(layout string, t time.Time) string {
	var out strings.Builder
	for i := 0; i < len(layout); i++ {
		if layout[i] == '%' && i+1 < len(layout) {
			i++
			out.WriteString(dateField(layout[i], t))
		} else {
			out.WriteByte(layout[i])
		}
	}
	return out.String()
}

// dateLayout returns Go's layout for a strftime conversion in the C locale, or "" if Go has none.
func dateLayout(verb byte) string {
	const layouts = "|aMon|AMonday|bJan|BJanuary|cMon Jan _2 15:04:05 2006|d02|D01/02/06|e_2|F2006-01-02|hJan|H15|I03" +
		"|j002|m01|M04|pPM|Ppm|r03:04:05 PM|R15:04|S05|T15:04:05|x01/02/06|X15:04:05|y06|Y2006|z-0700|ZMST"
	_, rest, _ := strings.Cut(layouts, string([]byte{'|', verb}))
	layout, _, _ := strings.Cut(rest, "|")
	return layout
}

func dateField(verb byte, t time.Time) string {
	if layout := dateLayout(verb); layout != "" {
		return t.Format(layout)
	}
	isoYear, isoWeek := t.ISOWeek()
	sinceSunday, sinceMonday := int(t.Weekday()), int(t.Weekday()+6)%7
	switch verb {
	case 'C':
		return fmt.Sprintf("%02d", t.Year()/100)
	case 'g':
		return fmt.Sprintf("%02d", isoYear%100)
	case 'G':
		return strconv.Itoa(isoYear)
	case 'k':
		return fmt.Sprintf("%2d", t.Hour())
	case 'l':
		return fmt.Sprintf("%2d", (t.Hour()+11)%12+1)
	case 'n':
		return "\n"
	case 's':
		return strconv.FormatInt(t.Unix(), 10)
	case 't':
		return "\t"
	case 'u':
		return strconv.Itoa(sinceMonday + 1)
	case 'U':
		return fmt.Sprintf("%02d", (t.YearDay()+6-sinceSunday)/7)
	case 'V':
		return fmt.Sprintf("%02d", isoWeek)
	case 'w':
		return strconv.Itoa(sinceSunday)
	case 'W':
		return fmt.Sprintf("%02d", (t.YearDay()+6-sinceMonday)/7)
	case '%':
		return "%"
	}
	return string([]byte{'%', verb})
}

func osTime(L *lua.LState) int {
	if L.Get(1) == lua.LNil {
		return lua51.Push(L, lua.LNumber(time.Now().Unix()))
	}
	fields := checkTable(L, 1)
	const required = -1
	field := func(name string, otherwise int) int {
		if n, ok := lua51.AsNumber(L.GetField(fields, name)); ok {
			return int(n)
		}
		if otherwise == required {
			L.RaiseError("field '%s' missing in date table", name)
		}
		return otherwise
	}
	day, month, year := field("day", required), field("month", required), field("year", required)
	t := time.Date(year, time.Month(month), day, field("hour", 12), field("min", 0), field("sec", 0), 0, time.Local)
	// isdst tells apart the two readings of the hour that is repeated in autumn.
	if summer := L.GetField(fields, "isdst"); summer != lua.LNil && lua.LVAsBool(summer) != t.IsDST() {
		if t.IsDST() {
			t = t.Add(time.Hour)
		} else {
			t = t.Add(-time.Hour)
		}
	}
	return lua51.Push(L, lua.LNumber(t.Unix()))
}
