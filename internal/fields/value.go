package fields

import (
	"bytes"
	"cmp"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/cstream/cstream/internal/display"
	"github.com/cstream/cstream/internal/jsonwrite"
	"github.com/cstream/cstream/internal/rawjson"
)

// A Value is what one field of one record holds. The zero Value is null.
type Value struct {
	known  bool
	text   string   // for ListKind and JSONKind, the JSON
	number int64    // for TimeKind, Unix milliseconds; for ListKind, the length
	exact  *big.Rat // if set, it is used instead of number
	mark   string   // goes before the value in a table
}

// TextValue returns text, or null if it is not known.
func TextValue(text string, known bool) Value { return Value{known: known, text: text} }

// numberValue returns a whole number, or null if it is not known.
func numberValue(n int64, known bool) Value {
	if !known {
		return Value{}
	}
	return Value{known: true, number: n}
}

// ExactValue returns a decimal of any size, or null for nil.
func ExactValue(n *big.Rat) Value { return Value{known: n != nil, exact: n} }

// ListValue returns a list, which may be empty.
func ListValue(items []string) Value {
	return Value{known: true, text: string(jsonwrite.AppendList(nil, items)), number: int64(len(items))}
}

// Marked returns the value with a mark that tables show before it, such as ~ for an estimate.
func (v Value) Marked(mark string) Value {
	v.mark = mark
	return v
}

// compare orders two values of one field, with null first.
func (v Value) compare(other Value) int {
	switch {
	case v.known != other.known && v.known:
		return 1
	case v.known != other.known:
		return -1
	case v.exact != nil:
		return v.exact.Cmp(other.exact)
	case v.number != 0 || other.number != 0:
		return cmp.Compare(v.number, other.number)
	}
	return cmp.Compare(v.text, other.text)
}

func (v *Value) appendJSON(dst []byte, kind Kind) []byte {
	switch {
	case !v.known:
		return append(dst, "null"...)
	case kind.isText():
		return jsonwrite.AppendString(dst, v.text)
	case v.exact != nil:
		return appendDecimal(dst, v.exact)
	case kind == TimeKind:
		return jsonwrite.AppendTime(dst, time.UnixMilli(v.number))
	case kind == BoolKind:
		return append(dst, v.text...)
	case kind == ListKind, kind == JSONKind:
		return jsonwrite.AppendCompact(dst, v.text)
	}
	return strconv.AppendInt(dst, v.number, 10)
}

// appendDecimal appends a number with all its digits. Prices are decimals, so the number of digits is finite.
func appendDecimal(dst []byte, n *big.Rat) []byte {
	const scale = 1e9 // most costs are whole billionths, and need no slow arithmetic
	if num, denom := n.Num(), n.Denom(); num.IsUint64() && denom.IsUint64() && scale%denom.Uint64() == 0 {
		whole, rest := num.Uint64()/denom.Uint64(), num.Uint64()%denom.Uint64()
		dst = strconv.AppendUint(dst, whole, 10)
		if rest == 0 {
			return dst
		}
		point := len(dst)
		dst = strconv.AppendUint(dst, scale+rest*(scale/denom.Uint64()), 10) // the leading 1 preserves leading zeros, and becomes the point
		dst[point] = '.'
		return bytes.TrimRight(dst, "0")
	}
	places, _ := n.FloatPrec()
	return append(dst, n.FloatString(places)...)
}

// Exact returns an item's field as a script would want it: text as it is, null as "", and
// anything else as JSON.
func (f Field[T]) Exact(item T) string {
	switch v := f.Get(item); {
	case !v.known:
		return ""
	case f.Kind.isText():
		return strings.ToValidUTF8(v.text, "\ufffd")
	case f.Kind == JSONKind && v.text[0] == '"':
		return rawjson.Quoted(v.text[1 : len(v.text)-1]).String()
	case f.Kind == TimeKind:
		return strings.Trim(string(v.appendJSON(nil, f.Kind)), `"`)
	default:
		return string(v.appendJSON(nil, f.Kind))
	}
}

// maxText is the most columns that a cell of free text takes. Without it, a prompt that holds a whole
// diff would widen a table that is written to a pipe.
const maxText = 100

// Cell formats an item's field for people, as one printable line. A time is shown in zone, to the
// minute. If zone is nil, the time is shown in full, in UTC.
func (f Field[T]) Cell(item T, zone *time.Location) string {
	v := f.Get(item)
	if !v.known {
		return display.Unknown
	}
	return v.mark + f.cell(v, item, zone)
}

func (f Field[T]) cell(v Value, item T, zone *time.Location) string {
	if v.exact != nil && v.exact.IsInt() && v.exact.Num().IsInt64() && f.Kind != DollarsKind {
		v = numberValue(v.exact.Num().Int64(), true)
	}
	switch {
	case f.Kind == DurationKind && v.exact != nil:
		return display.Unknown
	case f.Kind == TextKind:
		return strings.Clone(display.Clip(display.OneLine(strings.Join(strings.Fields(v.text), " ")), maxText))
	case f.Kind == DollarsKind:
		return display.Dollars(v.exact)
	case v.exact != nil:
		return display.Sum(v.exact.Num())
	case f.Kind == CountKind, f.Kind == ListKind:
		return display.Thousands(v.number)
	case f.Kind == DurationKind:
		return display.Milliseconds(v.number)
	case f.Kind == TimeKind && zone != nil:
		return time.UnixMilli(v.number).In(zone).Format("2006-01-02 15:04")
	}
	return display.OneLine(f.Exact(item))
}
