package table

import (
	"slices"

	"github.com/mattn/go-runewidth"
)

const columnGap = 2

// textWidth measures text in the same way in every locale. It must agree with the settings in
// newWriter.
var textWidth = runewidth.Condition{StrictEmojiNeutral: true}

// A shownColumn is a column as it goes into a text table.
type shownColumn struct {
	Column
	index int // in the table's rows
	width int // the most room that it may take; 0 is no limit
	floor int // the least room that it can be given
}

// fit chooses the columns to show on a terminal, and the room that each may take. It also returns
// the titles of the columns that it leaves out. Width 0 keeps every column whole.
//
// tablewriter's own limit on a table's width is not used, because it takes room from every column and so
// cuts digits off numbers.
func (t *Table) fit(width int) (shown []shownColumn, leftOut []string) {
	for i, c := range t.Columns {
		shown = append(shown, shownColumn{Column: c, index: i})
	}
	if width <= 0 {
		return shown, nil
	}
	for i := range shown {
		shown[i].width, shown[i].floor = t.measure(i)
	}
	shown = dropColumns(shown, width)
	shrinkColumns(shown, width)
	for i, c := range t.Columns {
		if !slices.ContainsFunc(shown, func(s shownColumn) bool { return s.index == i }) {
			leftOut = append(leftOut, c.Title)
		}
	}
	return shown, leftOut
}

// measure returns a column's width when it is whole, and when it is clipped as
// far as it can be.
func (t *Table) measure(column int) (whole, floor int) {
	floor = max(1, textWidth.StringWidth(t.Columns[column].Title))
	if len(t.Footer) > 0 {
		floor = max(floor, textWidth.StringWidth(t.Footer[column]))
	}
	whole = floor
	for _, row := range t.Rows {
		whole = max(whole, textWidth.StringWidth(row[column]))
	}
	if !t.Columns[column].Kind.fromStream() {
		return whole, whole
	}
	return whole, floor
}

// dropColumns removes the most expendable columns until the rest would fit at
// their MinWidth. It leaves at least one.
func dropColumns(columns []shownColumn, width int) []shownColumn {
	for len(columns) > 1 && neededWidth(columns) > width {
		next := slices.MaxFunc(columns, func(a, b shownColumn) int { return a.Expendable - b.Expendable })
		if next.Expendable <= 0 {
			break
		}
		columns = slices.DeleteFunc(columns, func(c shownColumn) bool { return c.index == next.index })
	}
	return columns
}

func neededWidth(columns []shownColumn) int {
	total := columnGap * (len(columns) - 1)
	for _, c := range columns {
		total += min(c.width, max(c.MinWidth, c.floor))
	}
	return total
}

// shrinkColumns takes room from whichever column is furthest above its MinWidth,
// until the table fits or every column is at its floor.
func shrinkColumns(columns []shownColumn, width int) {
	excess := columnGap*(len(columns)-1) - width
	for _, c := range columns {
		excess += c.width
	}
	for range excess {
		var roomiest *shownColumn
		for i, c := range columns {
			if c.width > c.floor && (roomiest == nil || c.spare() > roomiest.spare()) {
				roomiest = &columns[i]
			}
		}
		if roomiest == nil {
			return
		}
		roomiest.width--
	}
}

func (c shownColumn) spare() int { return c.width - c.MinWidth }
