package mask_test

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cstream/cstream/decode"
	"github.com/cstream/cstream/dedup"
	"github.com/cstream/cstream/render/mask"
	"github.com/cstream/cstream/usage"
)

const planted = "Xk9mP2vL7qRt4w"

// structure lists the text fields that name or join things, and are never masked.
var structure = strings.Fields(`
	Agent.Name Agent.Title Agent.Programs Agent.InstallFolders Agent.SchemaFlag Agent.SetupHint
	 Input.Name Value.Source Member.Key Member.Value Message.ID FileChange.Change FileChange.RunID
	FileChange.BeforeKey FileChange.AfterKey FileChange.BeforeMode FileChange.AfterMode FileChange.BeforePermissions FileChange.AfterPermissions
	ProcessInfo.Process ProcessInfo.Commit ProcessInfo.EndCommit ProcessInfo.ObjectFormat ProcessInfo.ForkOf
	Run.ID Run.SessionID Run.RequestID Run.StartID Run.Status PricedRun.Basis
	Call.Source Call.RunID Call.SessionID Call.ID Call.ParentID Call.Tool Call.Outcome Call.Status Call.Change`)

// walk calls visit with each exported string and byte slice under v. With grow, it
// first gives each pointer and slice something to hold.
func walk(v reflect.Value, field string, grow bool, visit func(field string, text reflect.Value)) {
	switch kind := v.Kind(); {
	case slices.Contains(structure, field), strings.HasSuffix(field, ".Members"):
	case kind == reflect.String, kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		visit(field, v)
	case kind == reflect.Pointer:
		if grow {
			v.Set(reflect.New(v.Type().Elem()))
		}
		walk(v.Elem(), field, grow, visit)
	case kind == reflect.Slice:
		if grow {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		for i := range v.Len() {
			walk(v.Index(i), field, grow, visit)
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if f := v.Type().Field(i); f.IsExported() {
				walk(v.Field(i), v.Type().Name()+"."+f.Name, grow, visit)
			}
		}
	}
}

// plant returns a value with the secret in every field, as a JSON string.
func plant[T any]() *T {
	value := new(T)
	walk(reflect.ValueOf(value).Elem(), "", true, func(_ string, text reflect.Value) {
		text.Set(reflect.ValueOf(`"` + planted + `"`).Convert(text.Type()))
	})
	return value
}

func fieldsWithTheSecret[T any](value T) (fields []string) {
	walk(reflect.ValueOf(value), "", false, func(field string, text reflect.Value) {
		if strings.Contains(fmt.Sprintf("%s", text.Interface()), planted) {
			fields = append(fields, field)
		}
	})
	return fields
}

func TestEveryFieldIsMaskedInACopy(t *testing.T) {
	m := mask.New(nil, planted)
	record := plant[usage.PricedRun]()
	if leaks := fieldsWithTheSecret(m.Run(*record)); leaks != nil {
		t.Errorf("a record has the secret in %v", leaks)
	}
	if !reflect.DeepEqual(record, plant[usage.PricedRun]()) {
		t.Error("the record itself was changed")
	}
	for kind := dedup.RunStarted; kind <= dedup.Original; kind++ {
		ev, same := plant[dedup.Event](), plant[dedup.Event]()
		for _, ev := range []*dedup.Event{ev, same} {
			ev.Kind = kind
			if kind != dedup.Text {
				ev.Text = nil
			}
			if kind != dedup.Thinking {
				ev.Thought = nil
			}
		}
		if leaks := fieldsWithTheSecret(slices.Collect(m.NewStage().Add(ev))); leaks != nil {
			t.Errorf("%v has the secret in %v", kind, leaks)
		}
		if !reflect.DeepEqual(ev, same) || len(fieldsWithTheSecret(ev)) < 20 {
			t.Errorf("%v itself was changed", kind)
		}
	}
}

func TestMaskedEventsAreSafeToKeep(t *testing.T) {
	stream, err := os.Open("../../testdata/demo.ndjson")
	if err != nil {
		t.Fatal(err)
	}
	events := dedup.OnError(dedup.Borrow(decode.NewDecoder(stream)), func(err error) { t.Error(err) })
	var all strings.Builder
	for _, ev := range slices.Collect(mask.New(nil, "go test ./...", "hundredths").Events(events)) {
		line, err := json.Marshal(ev)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&all, "%s\n", line)
		if c := ev.Call; c != nil {
			fmt.Fprintf(&all, "%s %s %v %v\n", c.Args(), c.Result(), c.Contents(), c.FileChange())
		}
	}
	for text, want := range map[string]bool{"git push": true, "The tests pass": true, "go test": false, "hundredths": false} {
		if strings.Contains(all.String(), text) != want {
			t.Errorf("has %q: want %t", text, want)
		}
	}
}
