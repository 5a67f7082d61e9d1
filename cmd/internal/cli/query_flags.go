package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cstream/cstream/cmd/internal/verdict"
	"github.com/cstream/cstream/cmd/internal/view"
	"github.com/cstream/cstream/filter"
)

// queryFlags holds the query, and the flags that cstream shares with jq.
type queryFlags struct {
	query    string
	hasQuery bool
	jq       filter.Options
	values   view.Values // without Query, which compile fills in later

	fromFile             string
	rawFiles, slurpFiles pairs
	impliesQuery         bool // one of jq's flags was given without a query
}

func (f *flags) registerQuery(set *pflag.FlagSet) {
	set.StringVarP(&f.query, "query", "q", "", "run a jq `EXPR` on each event or record")
	set.StringVarP(&f.fromFile, "from-file", "f", "", "read the query from `FILE`")
	set.BoolVarP(&f.values.Raw, "raw-output", "r", false, "print strings without quotes, even with --json")
	set.BoolVarP(&f.values.Joined, "join-output", "j", false, "like -r, with no newline after each output")
	set.BoolVarP(&f.values.Compact, "compact-output", "c", false, "do not indent JSON on a terminal")
	set.Func("indent", "indent JSON by `N` spaces, 0 to 7", func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil || n < 0 || n > 7 {
			return errors.New("want a whole number, 0 to 7")
		}
		f.values.Indent, f.values.Compact = strings.Repeat(" ", n), n == 0
		return nil
	})
	set.BoolFunc("tab", "indent JSON by tabs", func(string) error {
		f.values.Indent, f.values.Compact = "\t", false
		return nil
	})
	set.BoolVarP(&f.jq.NullInput, "null-input", "n", false, "run the query once, on null; it may call input and inputs")
	set.BoolVarP(&f.jq.Slurp, "slurp", "s", false, "run the query once, on an array of everything")
	set.BoolVarP(&f.values.ExitStatus, "exit-status", "e", false, "exit 3 if the last output is false or null, or there is none")
	f.jq.Args, f.jq.JSONArgs, f.rawFiles, f.slurpFiles = pairs{}, pairs{}, pairs{}, pairs{}
	set.Var(pairs(f.jq.Args), "arg", "with `NAME VALUE`, set $NAME to that string")
	set.Var(pairs(f.jq.JSONArgs), "argjson", "with `NAME VALUE`, set $NAME to that JSON value")
	set.Var(f.rawFiles, "rawfile", "with `NAME FILE`, set $NAME to the file's text")
	set.Var(f.slurpFiles, "slurpfile", "with `NAME FILE`, set $NAME to an array of the file's JSON values")
	set.BoolFuncP("color-output", "C", "the same as --color always", f.color.setTo("always"))
	set.BoolFuncP("monochrome-output", "M", "the same as --color never", f.color.setTo("never"))
	set.BoolP("sort-keys", "S", false, "has no effect, since a query's keys are always sorted")
	set.Bool("unbuffered", false, "has no effect, since output is never held back")
	assignTopic(set, "queries")
}

// resolveQuery reads the files that the query flags name, and works out whether there is a query.
func (f *queryFlags) resolveQuery(given func(flag string) bool) (err error) {
	read := func(flag, name string) string {
		text, readErr := readText(name)
		if readErr != nil {
			err = cmp.Or(err, fmt.Errorf("cannot read %s %s: %w", flag, name, verdict.WithoutPath(readErr)))
		}
		return text
	}
	if given("from-file") {
		if given("query") {
			return errors.New("give the query either with -q or with -f")
		}
		f.query = read("-f", f.fromFile)
	}
	for name, file := range f.rawFiles {
		f.jq.Args[name] = read("--rawfile", file)
	}
	for name, file := range f.slurpFiles {
		var isJSON bool
		if f.jq.JSONArgs[name], isJSON = slurp(read("--slurpfile", file)); !isJSON {
			err = cmp.Or(err, errors.New("--slurpfile "+file+" is not JSON"))
		}
	}
	v := &f.values
	f.hasQuery = given("query") || given("from-file")
	needsQuery := v.Raw || v.Joined || v.ExitStatus || f.jq.NullInput || f.jq.Slurp || given("sort-keys")
	f.impliesQuery = !f.hasQuery && (needsQuery || v.Compact || v.Indent != "")
	v.JSON, f.hasQuery = v.JSON || f.impliesQuery, f.hasQuery || needsQuery // as in jq, the query is "." unless one is given
	return err
}

// slurp returns the JSON values in text as one array.
func slurp(text string) (array string, ok bool) {
	var values [][]byte
	for d := json.NewDecoder(strings.NewReader(text)); ; {
		var value json.RawMessage
		if err := d.Decode(&value); err != nil {
			return "[" + string(bytes.Join(values, []byte(","))) + "]", errors.Is(err, io.EOF)
		}
		values = append(values, value)
	}
}

// readText reads a file in UTF-8, or in the encoding that its byte-order mark names.
func readText(name string) (string, error) {
	content, err := os.ReadFile(name)
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	return string(content), err
}

// misplacedQuery returns an error if a file argument is really a query. jq takes its query as the
// first argument, so its users tend to leave out -q.
func (f *queryFlags) misplacedQuery(names []string) error {
	for _, name := range names {
		_, err := os.Lstat(name)
		isIdentityQuery := name == "." && f.impliesQuery // as in "cstream -r .", although that folder exists
		if name == "" || name == "-" || err == nil && !isIdentityQuery {
			continue
		}
		if _, err := filter.Compile(name, f.jq); err == nil {
			return errors.New("a file name looks like a query; put -q before a query")
		}
	}
	return nil
}
