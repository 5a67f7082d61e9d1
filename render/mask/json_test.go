package mask

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/cstream/cstream/internal/rawjson"
)

// checkJSON tests that text is masked in a JSON string as it is outside one.
func checkJSON(t *testing.T, m *Masker, text string) {
	t.Helper()
	text = string([]rune(text)) // JSON holds only valid UTF-8
	m.Learn(text)               // or the second look would know more than the first
	var got string
	err := json.Unmarshal(m.JSON(quoted(t, text)), &got)
	if err != nil || got != m.String(text) {
		t.Errorf("%q in JSON becomes %q, error %v", text, got, err)
	}
}

func quoted(t testing.TB, text string) []byte {
	t.Helper()
	value, err := json.Marshal(text)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestJSONKeepsAllOtherBytes(t *testing.T) {
	for _, c := range []change{
		{`{ "quince-7781" : [1.0, "a quince-7781", ""] }`, `{ "***" : [1.0, "a ***", ""] }`},
		{`"\u00e9\/\ud83d\ude00 \u0071uince-7781\n quince-7781\ud83d"`, `"\u00e9\/\ud83d\ude00 ***\n ***\ud83d"`},
		{`"\ud83d emoji-\ud83d\ude00-\"\u00e9\"\\"`, `"\ud83d ***\\"`},
		{`["line one\nline two"]`, `["***"]`},
	} {
		got := string(testMasker().JSON([]byte(c.text)))
		if got != c.want {
			t.Errorf("JSON(%s) = %s, want %s", c.text, got, c.want)
		}
	}
}

func TestJSONWithoutSecretsIsNotCopied(t *testing.T) {
	value := []byte(`{"a\n":["quince-","7781",null]}`)
	got := testMasker().JSON(value)
	if &got[0] != &value[0] || len(got) != len(value) {
		t.Errorf("got another slice: %s", got)
	}
}

func TestJSONHidesWhatItsKeysNameAndKeepsItsStructure(t *testing.T) {
	for _, c := range []change{
		{`{"password" : "sunflower","api_key":"abc\u0031\u00323xyz"}`, `{"password" : "***","api_key":"***"}`},
		{`[{"name":"DB_PASSWORD","value":"sunflower"},{"name":"PLANT","value":"sunflower"}]`, `[{"name":"DB_PASSWORD","value":"***"},{"name":"PLANT","value":"sunflower"}]`},
		{`{"password":["sunflower"],"fields":["password","sunflower"],"apiKeySource":"ANTHROPIC_API_KEY"}`, ""},
		{`{"subtype":"task_notification","task_notification":"task_notification"}`, `{"subtype":"task_notification","task_notification":"***"}`},
		{`{"session_id":"quince-7781","text":"quince-7781"}`, `{"session_id":"quince-7781","text":"***"}`},
	} {
		if got := string(New(nil, "task_notification", "quince-7781").JSON([]byte(c.text))); got != cmp.Or(c.want, c.text) {
			t.Errorf("JSON(%s) = %s", c.text, got)
		}
	}
}

func TestANameInJSONIsReadAsItsTextHasIt(t *testing.T) {
	const value = "plum7Jam42x"
	long := quoted(t, "password="+strings.Repeat("+PASS="+value, 200))
	if got := namedValues(string(long), true); len(got) > 2 { // or the time would be quadratic
		t.Errorf("%d values were looked for inside a long one", len(got))
	}
	for _, text := range []string{"\token=" + value, `\token=` + value, `\secret=` + value, `\\ token=` + value} {
		for padding := range 2 * maxLookBack {
			text := strings.Repeat(`\`, padding) + "\x01 " + text
			if got, plain := namedValues(string(quoted(t, text)), true), namedValues(text, false); !slices.Equal(got, plain) {
				t.Fatalf("%.200q names %.40q in JSON, and %.40q outside it", text, got, plain)
			}
		}
	}
}

func FuzzJSONTeachesWhatItsTextDoes(f *testing.F) {
	for _, text := range append(forms(f, "hide.txt"), forms(f, "keep.txt")...) {
		f.Add(strings.NewReplacer("«", "", "»", "").Replace(text))
	}
	f.Add(`\\token="` + strings.Repeat("Ab3\u2028", 99) + `"`)
	f.Fuzz(func(t *testing.T, text string) {
		json := quoted(t, text)
		want := namedValues(rawjson.Quoted(json).String(), false)
		got := namedValues(string(json), true)
		for _, value := range want {
			if !slices.Contains(got, value) {
				t.Errorf("%s names %q, and its text %q", json, got, want)
			}
		}
	})
}
