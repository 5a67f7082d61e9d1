package usage_test

import (
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/usage"
)

func records(t *testing.T, l *usage.Ledger, stream string) iter.Seq[usage.PricedRun] {
	return l.Records(dedup.OnError(dedup.Events(decode.NewDecoder(strings.NewReader(stream))), func(err error) { t.Error(err) }))
}

func begun(time int64) string {
	return fmt.Sprintf(`{"type":"system","subtype":"init","session_id":"s","model":"m"}`+"\n"+`{"type":"thinking","timestamp_ms":%d}`+"\n", time)
}

func result(request int, input int64) string {
	return fmt.Sprintf(`{"type":"result","subtype":"success","request_id":"%d","usage":{"inputTokens":%d,"outputTokens":0,"cacheReadTokens":0,"cacheWriteTokens":0}}`+"\n", request, input)
}

func price(name, input string) string {
	return fmt.Sprintf(`%q: {"input": %s, "output": 0, "cache_read": 0, "cache_write": 0}`, name, input)
}

func prices(t *testing.T, entries ...string) usage.Prices {
	t.Helper()
	p, err := usage.ReadPrices(strings.NewReader("\ufeff{" + strings.Join(entries, ",\r\n") + "}"))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestSumsAreExact(t *testing.T) {
	var stream strings.Builder
	for i := range 100 {
		stream.WriteString(begun(1) + result(i, 1<<60-1))
	}
	total := usage.Totals(records(t, &usage.Ledger{Prices: prices(t, price("m", "0.1"))}, stream.String()))
	if got, want := total.Total.String()+" "+total.Cost.FloatString(7), "115292150460684697500 11529215046068.4697500"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestACopyCountsOnceEvenIfUnfinished(t *testing.T) {
	log := begun(1) + result(1, 5) + begun(2) + begun(3)
	var ledger usage.Ledger
	if total := usage.Totals(records(t, &ledger, log+log)); total.Runs != 3 || ledger.Skipped != 3 || total.Total.Int64() != 5 {
		t.Errorf("%d runs, %d skipped, %v tokens", total.Runs, ledger.Skipped, total.Total)
	}
}

func TestAFailureIsNoCopyOfASuccess(t *testing.T) {
	log := begun(1) + `{"type":"result","is_error":true}` + "\n" + begun(2) + `{"type":"result","subtype":"success"}`
	if total := usage.Totals(records(t, new(usage.Ledger), log)); total.Runs != 2 {
		t.Errorf("%d runs", total.Runs)
	}
}
