package choose

import (
	"errors"
	"strconv"
	"time"
)

// ParseTime parses a date, a month, an RFC 3339 time, or an age such as 7d or 36h. Dates and months are
// in zone, and an age counts back from now. The result is the half-open interval [start, after) that
// covers the day, the month or the instant.
func ParseTime(text string, now time.Time, zone *time.Location) (start, after time.Time, err error) {
	if day, err := time.ParseInLocation(time.DateOnly, text, zone); err == nil {
		return day, day.AddDate(0, 0, 1), nil
	}
	if month, err := time.ParseInLocation("2006-01", text, zone); err == nil {
		return month, month.AddDate(0, 1, 0), nil
	}
	moment, err := time.Parse(time.RFC3339, text)
	if err != nil {
		age, ok := parseAge(text)
		if !ok {
			return start, after, errors.New("want a date such as 2026-09-21 or 2026-09, a time such as 2026-09-21T14:00:00Z, or an age such as 7d or 36h")
		}
		moment = now.Add(-age)
	}
	return moment, moment.Add(time.Nanosecond), nil
}

func parseAge(text string) (time.Duration, bool) {
	const day = 24 * time.Hour
	if last := len(text) - 1; last > 0 {
		if unit, ok := map[byte]time.Duration{'d': day, 'w': 7 * day}[text[last]]; ok {
			n, err := strconv.ParseFloat(text[:last], 64)
			return time.Duration(n * float64(unit)), err == nil && 0 <= n && n*float64(unit) < float64(100_000*day)
		}
	}
	age, err := time.ParseDuration(text)
	return age, err == nil && age >= 0
}
