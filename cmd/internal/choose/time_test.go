package choose_test

import (
	"testing"
	"time"

	"github.com/cstream/cstream/cmd/internal/choose"
)

var (
	now   = time.Date(2026, 9, 21, 14, 0, 0, 0, time.UTC)
	tokyo = time.FixedZone("Tokyo", 9*60*60)
)

func checkParseTime(t *testing.T, text string, wantStart, wantAfter time.Time) {
	t.Helper()
	start, after, err := choose.ParseTime(text, now, tokyo)
	if err != nil || !start.Equal(wantStart) || !after.Equal(wantAfter) {
		t.Errorf("ParseTime(%q) = %v, %v, %v; want %v, %v", text, start, after, err, wantStart, wantAfter)
	}
}

func TestAnAgeCountsBackFromNow(t *testing.T) {
	const day = 24 * time.Hour
	for text, age := range map[string]time.Duration{
		"1w":     7 * day,
		"2w":     14 * day,
		"0.5w":   84 * time.Hour,
		"1d":     day,
		"1.5d":   36 * time.Hour,
		"99999d": 99_999 * day,
		"0d":     0,
		"36h":    36 * time.Hour,
		"90m":    90 * time.Minute,
		"45s":    45 * time.Second,
		"5ms":    5 * time.Millisecond,
		"5us":    5 * time.Microsecond,
		"5µs":    5 * time.Microsecond,
		"5ns":    5 * time.Nanosecond,
		"1h30m":  90 * time.Minute,
		"0":      0,
	} {
		checkParseTime(t, text, now.Add(-age), now.Add(-age+time.Nanosecond))
	}
}

func TestADateOrMonthIsAWholePeriodInTheZone(t *testing.T) {
	midnight := func(year int, month time.Month, day int) time.Time {
		return time.Date(year, month, day, 0, 0, 0, 0, tokyo)
	}
	checkParseTime(t, "2026-09-21", midnight(2026, 9, 21), midnight(2026, 9, 22))
	checkParseTime(t, "2026-12-31", midnight(2026, 12, 31), midnight(2027, 1, 1))
	checkParseTime(t, "2026-02", midnight(2026, 2, 1), midnight(2026, 3, 1))
	checkParseTime(t, "2026-12", midnight(2026, 12, 1), midnight(2027, 1, 1))
}

func TestAnRFC3339TimeKeepsItsOwnOffset(t *testing.T) {
	for text, want := range map[string]time.Time{
		"2026-09-21T14:00:00Z":      now,
		"2026-09-21T16:00:00+02:00": now,
		"2026-09-21T14:00:00.25Z":   now.Add(250 * time.Millisecond),
	} {
		checkParseTime(t, text, want, want.Add(time.Nanosecond))
	}
}

func TestOtherTextIsRefused(t *testing.T) {
	for _, text := range []string{
		"", "d", "w", "7", "1y", "1W", "1w2d", "1d12h", "yesterday",
		"-1h", "-1d", "-1w", "NaNd", "Infw", "100000d", "15000w",
		"2026", "2026-13", "2026-02-30", "2026-09-21T14:00:00",
	} {
		if start, _, err := choose.ParseTime(text, now, tokyo); err == nil {
			t.Errorf("ParseTime(%q) = %v; want an error", text, start)
		}
	}
}
